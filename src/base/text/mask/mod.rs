//! Secrets, replaced in source text before anything else sees them, and again in all text that leaves.
//!
//! A secret is known by its [shape](shapes) or by the [name] that it is [given to](assigned). Each
//! of its characters becomes a `*`, so that fixed columns stay where they are.

mod assigned;
mod name;
mod shapes;

use std::ops::Range;

use anyhow::Context;
use regex::{Regex, RegexBuilder};

/// How a text writes its values. The caller knows it from the file's language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// A value is a literal in quotes, and a bare word is logic.
    Program,
    /// Configuration, jobs and documents, where a value needs no quotes.
    Data,
}

/// The built-in patterns, with the user's own.
#[derive(Clone, Debug, Default)]
pub struct Masker {
    user_patterns: Vec<Regex>,
}

impl Masker {
    /// Fails on a pattern that is not a regular expression. Where a pattern has a group called
    /// `secret`, only that is masked.
    pub fn new(user_patterns: &[String]) -> anyhow::Result<Self> {
        let compile = |pattern: &String| {
            let regex = RegexBuilder::new(pattern).multi_line(true).build();
            regex.with_context(|| format!("the masking pattern \"{pattern}\" is not a regular expression"))
        };
        Ok(Self { user_patterns: user_patterns.iter().map(compile).collect::<Result<_, _>>()? })
    }

    /// As [`Self::new`], passing over a faulty pattern, which the analysis reports.
    pub fn of_valid(user_patterns: &[String]) -> Self {
        let valid = user_patterns.chunks(1).filter_map(|pattern| Self::new(pattern).ok());
        Self { user_patterns: valid.flat_map(|masker| masker.user_patterns).collect() }
    }

    /// Any text on its way to a model or into the wiki, whatever it was made from. Only the user's
    /// patterns and the shapes apply, since names tell nothing without the syntax around them.
    pub fn outgoing(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.mask_with(Vec::new(), &mut text);
        text
    }

    /// Masks `text` in place, keeping every line where it is, and returns the lines (from 1)
    /// that held a secret.
    pub fn mask(&self, syntax: Syntax, text: &mut String) -> Vec<u32> {
        self.mask_with(assigned::find(syntax, text), text)
    }

    fn mask_with(&self, mut secrets: Vec<Range<usize>>, text: &mut String) -> Vec<u32> {
        secrets.extend(shapes::find(text));
        for found in self.user_patterns.iter().flat_map(|pattern| pattern.captures_iter(text)) {
            secrets.extend(found.name("secret").or(found.get(0)).map(|secret| secret.range()));
        }
        if secrets.is_empty() { Vec::new() } else { replace(text, secrets) }
    }
}

fn replace(text: &mut String, mut secrets: Vec<Range<usize>>) -> Vec<u32> {
    secrets.sort_unstable_by_key(|secret| secret.start);
    let mut secrets = secrets.into_iter().peekable();
    let (mut line, mut lines) = (1, Vec::new());
    let masked = |(at, c)| {
        while secrets.next_if(|secret| secret.end <= at).is_some() {}
        if c == '\n' {
            line += 1;
        } else if secrets.peek().is_some_and(|secret| secret.start <= at) {
            lines.push(line);
            return '*';
        }
        c
    };
    *text = text.char_indices().map(masked).collect();
    lines.dedup();
    lines
}

/// Whether `value` only stands for a secret that is kept elsewhere: `${DB_PASSWORD}`, `%s`, `?`.
fn is_placeholder(value: &str) -> bool {
    let is_variable = |name: &str| name.chars().all(|c| c.is_ascii_uppercase() || "_.".contains(c));
    ["${", "#{", "$(", "{{", "<%", "<?", "%(", "%s"].iter().any(|mark| value.contains(mark))
        || [('{', '}'), ('<', '>'), ('%', '%'), ('@', '@')]
            .iter()
            .any(|&(a, b)| value.starts_with(a) && value.ends_with(b))
        || value.strip_prefix(['$', '&', '?']).is_some_and(is_variable)
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the built-in patterns are valid")
}

#[cfg(test)]
mod tests {
    use super::Syntax::{Data, Program};
    use super::*;

    /// Each case is a syntax and a text, with `«»` around what must be masked, and nothing else may be.
    #[track_caller]
    fn check(cases: &[(Syntax, &str)]) {
        let mut wrong = Vec::new();
        for &(syntax, marked) in cases {
            let stars = |(index, run): (usize, &str)| match index % 2 {
                0 => run.to_owned(),
                _ => "*".repeat(run.chars().count()),
            };
            let expected: String = marked.split(['«', '»']).enumerate().map(stars).collect();
            let mut text = marked.replace(['«', '»'], "");
            Masker::default().mask(syntax, &mut text);
            if text != expected {
                wrong.push(text);
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn secrets_in_configuration() {
        check(&[
            (Data, r#"<ds user="app" password="«two wörds»" url="x"/>"#),
            (Data, "<db:password>«s3cret»</db:password>"),
            (Data, r#"<property name="jdbc.password" value="«s3cret»"/><p value='«abc»' key='pwd'/>"#),
            (Data, r#"<property name="Password">«s3cret»</property>"#),
            (Data, "<param-name>dbPassword</param-name>\n  <param-value>«s3cret»</param-value>"),
            (Data, "<e-name>pwd</e-name>\n<e-type>String</e-type>\n<e-value>«s3cret»</e-value>"),
            (Data, r#"<add url="Server=x;Password=«s3cret»;User=y"/>"#),
            (Data, "db.password = «two words»\napi_key: «abc»\nuser=app"),
            (Data, "  - name: DB_PASS\n    value: «s3cret»\n  secret: \"«abc»\""),
            (Data, r#"{"user": "app", "clientSecret": "«a\"bc»"}"#),
            (Data, "export DB_PASSWORD=«s3cret»"),
            (Program, "CREATE USER a IDENTIFIED BY «tiger»; ALTER ROLE a PASSWORD '«tiger»';"),
        ]);
    }

    #[test]
    fn secrets_in_code() {
        check(&[
            (Program, r#"static final String DB_PASSWORD = "«secret»"; ds.setPassword("«abc»");"#),
            (Program, r#"p.put("password", "«abc»"); if (pwd.equals("«abc»")) go();"#),
            (Program, r#"open("jdbc:x://h/db?user=a&password=«abc»&ssl=1", "https://bob:«p4ss»@h/");"#),
            (Program, r#"DriverManager.getConnection(url, "scott", "«tiger»");"#),
            (Program, "SECRET_KEY = '«abc»'\nc['password'] = b'«abc»'\napi_key: str = \"«abc»\""),
            (Program, r#"const TOKEN: &str = "«9f8e7d6c5b4a»";"#),
            (Program, "#define PASSWORD \"«abc»\"\nchar passwd[] = \"«abc»\";"),
            (Program, concat!("f('«AKIA", "ABCDEFGHIJKLMNOP»', 'Bearer «abcdef0123456789abcdef»')")),
            (
                Data,
                "-----BEGIN RSA PRIVATE KEY-----\n«MIIEvQIBADANBg/+9w»\n«AbC=»\n-----END RSA PRIVATE KEY-----",
            ),
            (Program, r#"k = "-----BEGIN PRIVATE KEY-----\n«MIIEvQIBADANBg»\n-----END PRIVATE KEY-----""#),
        ]);
    }

    #[test]
    fn secrets_on_the_mainframe() {
        check(&[
            (Program, "       05 WS-DB-PASSWORD PIC X(8)\n           VALUE '«TIGER»'.   00000100"),
            (Program, "           MOVE '«TIGER»' TO WS-PWD."),
            (Data, "//PAY JOB (1),'A B',USER=ME,PASSWORD=«TIGER»,CLASS=A\n// PASSWORD=(«OLD,NEW»)"),
            (Data, "  ADDUSER ME PASSWORD(«TIGER»)"),
            (Program, "1 #PASSWORD (A8) INIT <'«TIGER»'>\n#PASSWORD := '«TIGER»'"),
        ]);
    }

    #[test]
    fn secrets_in_conditions() {
        check(&[
            (Program, "IF WS-PASSWORD NOT = '«TIGER»' OR WS-PSWD EQUAL '«LION»' OR '«PUMA»'"),
            (Program, "IF USR-PASSWD OF USR-REC(1:5) IS NOT EQUAL TO \"«TIGER»\""),
            (Program, "000100     IF WS-PWD NOT EQUAL            PAY00100\n000200        '«TIGER»'"),
            (Program, "IF '«TIGER»' = WS-PWD AND #PASSWORD NE '«LION»'"),
            (Program, "EVALUATE WS-PASSWORD\n    WHEN '«TIGER»'"),
            (Program, r#"if ("«abc»".equals(password) || "«it's»".equals( user.getPassword() )) go("x");"#),
            (Program, r#"u.getPassword().equals( "«abc»" ); "«abc»".equals(r.getParameter("pwd"));"#),
            (Program, r#"strcmp(passwd, "«abc»"); strcmp("«abc»", passwd); '«abc»' === $password"#),
        ]);
    }

    #[test]
    fn secrets_under_longer_names_and_across_lines() {
        check(&[
            (Program, "000100     MOVE '«TIGER»'                   00000100\n000200       TO WS-PASSWORD."),
            (Program, "000100     MOVE '«TIGER»' TO                00000100\n000200       WS-OLD WS-PSWD."),
            (Program, "000100 05 DB-PW PIC X(8) VALUE             00000100\n000200       '«TIGER»'."),
            (Program, "DCL DB_PWD CHAR(8) STATIC INIT('«TIGER»');"),
            (Program, r#"DB_PASSWORD_PROD = "«abc»"; password2 = "«abc»"; SQL_PASSWORD = "«abc»";"#),
            (Program, r#"passwordForBilling = "«x8s7d6f5»"; props.password = "«abc»";"#),
            (Program, "ds.setPassword( \"«abc»\" ); p.put(\n\"db.password.test\",\n\"«abc»\");"),
            (Program, r#"new PasswordAuthentication("me", "«abc»".toCharArray());"#),
            (Program, "export DB_PASSWORD=«tiger»\nmysql --password=«tiger» -u me"),
            (Data, "db.password.prod=«abc»\ndb.password.billing=«hunter»\nSECRET_KEY_BASE: «abc»"),
        ]);
    }

    #[test]
    fn statements_and_facts_about_secrets_are_left_alone() {
        check(&[
            (Program, r#"SQL_UPDATE_PASSWORD = "update account set pw = :pw where id = 1";"#),
            (Program, r#"SQL_PASSWORD = "SELECT pw FROM signon"; RESET_PASSWORD = "reset";"#),
            (Program, r#"USER_PASSWORD = "/api/v1/password"; PASSWORD_ALGORITHM = "PBKDF2WithSHA1";"#),
            (Program, r#"typeof password === 'string'; "plain".equals(password.kind); m["a"] = password;"#),
            (Program, r#"xml = "<Password>" + password + "</Password>";"#),
            (Program, "EXEC CICS VERIFY PASSWORD(PWD) END-EXEC\nIF WS-PASSWORD-STATUS = 'EXPIRED'"),
            (Program, "MOVE 'DONE' TO WS-STATE\nMOVE WS-PWD TO OUT-PWD\nUPDATE u SET\npassword = new_pwd"),
            (Data, "password.min.length=12\npassword.encoder=org.Sha256Encoder\npassword = read(form)"),
        ]);
    }

    #[test]
    fn ordinary_logic_is_left_alone() {
        check(&[
            (Program, "password = request.get(\"password\")\nlogin(user=user, password=password)"),
            (Program, "fields = (\"user\", \"password\", \"email\")\ntoken = 'begin'\nbypass = 'yes'"),
            (
                Program,
                "m = {'bad_password': 'That is not right.', 'password': ''}\nif a == 'password': b = 'c'",
            ),
            (Program, r#"q = "select 1 where password='" + pwd + "' and x=" + x + "&pwd=" + pwd + "&a";"#),
            (Program, r#"log("Password: " + p + " end"); PARAM_PASSWORD = "pw"; passwordLabel = "Secret";"#),
            (Program, r#"x = ok ? password : "none"; sql = "set password=?, a=1"; checkPassword("admin");"#),
            (
                Program,
                "k.replace(\"-----BEGIN PRIVATE KEY-----\", \"\")\n.replace(\"-----END PRIVATE KEY-----\", e)",
            ),
            (
                Program,
                "       IF SEC-USR-PWD = WS-USER-PWD\n       MOVE 'Wrong Password. Try again' TO WS-MESSAGE",
            ),
            (Program, "  05 WS-PWD PIC X(8).\n  05 B PIC X(2) VALUE 'AB'.\n  88 BAD-PASSWORD VALUE 'NO'."),
            (Data, r#"<a password="${db.password}" href="http://h:80/a@b"><password/>text</a>"#),
            (Program, r#"<input type="password" name="passwd"><input value="Log in">"#),
            (Data, "password:\n  min: 8\nuse_password: true\nid-token: write # for the release"),
            (Program, r#"x = ok ? "Pass" : "Fail"; APIKey = "api_key";"#),
            (Data, "Pass `limit` to it, and a password 'as usual'."),
        ]);
    }

    #[test]
    fn users_add_patterns_and_learn_the_lines() {
        let masker = Masker::new(&[r"\d{3}-\d{4}".into(), r"PIN (?<secret>\d+)".into()]).unwrap();
        let mut text = "a\ncall 555-1234\nb\nPIN 42".to_owned();
        assert_eq!(masker.mask(Data, &mut text), [2, 4]);
        assert_eq!(text, "a\ncall ********\nb\nPIN **");
        assert!(Masker::new(&["(".into()]).is_err());
    }

    #[test]
    fn any_text_keeps_its_lines_and_columns() {
        let fragments = [
            "password", "PWD", "=", ":", "\"", "'", "\\", " ", "\n", "é", "<", ">", "(", "name", "value",
            "://", "@",
        ];
        let mut random = fastrand::Rng::with_seed(3);
        let widths = |text: &str| text.split('\n').map(|line| line.chars().count()).collect::<Vec<_>>();
        for syntax in [Data, Program].repeat(1_500) {
            let before: String = (0..20).map(|_| fragments[random.usize(..fragments.len())]).collect();
            let mut after = before.clone();
            Masker::default().mask(syntax, &mut after);
            assert_eq!(widths(&before), widths(&after));
        }
    }
}
