<%@ page contentType="text/html; charset=UTF-8" %>
<%@ taglib prefix="c" uri="http://java.sun.com/jsp/jstl/core" %>
<jsp:useBean id="clm" class="example.ins.claim.ClmHdrBean" scope="request"/>
<html>
<head><title>First notice of loss</title></head>
<body>
<p class="error"><c:out value="${errMsg}"/></p>
<form action="fnol" method="post">
  <label for="polNo">Policy number</label> <input id="polNo" name="polNo">
  <label for="covgCd">Coverage code</label> <input id="covgCd" name="covgCd">
  <label for="lossDt">Loss date</label> <input id="lossDt" name="lossDt">
  <label for="itmDesc">Item description</label> <input id="itmDesc" name="itmDesc">
  <label for="estAmt">Estimated amount</label> <input id="estAmt" name="estAmt">
  <input type="submit" value="Open claim">
</form>
<table>
  <tr><th>Claim number</th><td>${clm.clmNo}</td></tr>
  <tr><th>Claim status</th><td>${clm.clmSts}</td></tr>
  <tr><th>Reserve amount</th><td>${clm.rsvAmt}</td></tr>
  <tr><th>Paid amount</th><td>${clm.pdAmt}</td></tr>
</table>
</body>
</html>
