<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="http://java.sun.com/xml/ns/javaee" version="3.0">
  <display-name>Claims</display-name>
  <servlet>
    <servlet-name>fnol</servlet-name>
    <servlet-class>example.ins.web.FnolServlet</servlet-class>
  </servlet>
  <servlet>
    <servlet-name>pmt</servlet-name>
    <servlet-class>example.ins.web.PmtServlet</servlet-class>
  </servlet>
  <servlet-mapping>
    <servlet-name>fnol</servlet-name>
    <url-pattern>/fnol</url-pattern>
  </servlet-mapping>
  <servlet-mapping>
    <servlet-name>pmt</servlet-name>
    <url-pattern>/pay</url-pattern>
  </servlet-mapping>
  <welcome-file-list>
    <welcome-file>fnol.jsp</welcome-file>
  </welcome-file-list>
</web-app>
