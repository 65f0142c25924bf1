       01  LNINQMI.
           02  FILLER PIC X(12).
           02  ACCTNOL COMP PIC S9(4).
           02  ACCTNOF PICTURE X.
           02  FILLER REDEFINES ACCTNOF.
               03  ACCTNOA PICTURE X.
           02  ACCTNOI PIC X(10).
           02  BORRNML COMP PIC S9(4).
           02  BORRNMF PICTURE X.
           02  FILLER REDEFINES BORRNMF.
               03  BORRNMA PICTURE X.
           02  BORRNMI PIC X(40).
           02  PRINBALL COMP PIC S9(4).
           02  PRINBALF PICTURE X.
           02  FILLER REDEFINES PRINBALF.
               03  PRINBALA PICTURE X.
           02  PRINBALI PIC X(14).
           02  INTRTL COMP PIC S9(4).
           02  INTRTF PICTURE X.
           02  FILLER REDEFINES INTRTF.
               03  INTRTA PICTURE X.
           02  INTRTI PIC X(6).
           02  DUEDTL COMP PIC S9(4).
           02  DUEDTF PICTURE X.
           02  FILLER REDEFINES DUEDTF.
               03  DUEDTA PICTURE X.
           02  DUEDTI PIC X(8).
           02  ERRMSGL COMP PIC S9(4).
           02  ERRMSGF PICTURE X.
           02  FILLER REDEFINES ERRMSGF.
               03  ERRMSGA PICTURE X.
           02  ERRMSGI PIC X(60).
       01  LNINQMO REDEFINES LNINQMI.
           02  FILLER PIC X(12).
           02  FILLER PICTURE X(3).
           02  ACCTNOO PIC X(10).
           02  FILLER PICTURE X(3).
           02  BORRNMO PIC X(40).
           02  FILLER PICTURE X(3).
           02  PRINBALO PIC X(14).
           02  FILLER PICTURE X(3).
           02  INTRTO PIC X(6).
           02  FILLER PICTURE X(3).
           02  DUEDTO PIC X(8).
           02  FILLER PICTURE X(3).
           02  ERRMSGO PIC X(60).
