<?xml version="1.0" encoding="UTF-8"?>
<ejb-jar xmlns="http://java.sun.com/xml/ns/javaee" version="3.1">
  <enterprise-beans>
    <session>
      <display-name>Policy service</display-name>
      <ejb-name>PolSvc</ejb-name>
      <ejb-class>example.ins.policy.PolSvcBean</ejb-class>
      <session-type>Stateless</session-type>
    </session>
    <session>
      <display-name>Claim service</display-name>
      <ejb-name>ClmSvc</ejb-name>
      <ejb-class>example.ins.claim.ClmSvcBean</ejb-class>
      <session-type>Stateless</session-type>
    </session>
    <session>
      <display-name>Customer service</display-name>
      <ejb-name>CustSvc</ejb-name>
      <ejb-class>example.ins.customer.CustSvcBean</ejb-class>
      <session-type>Stateless</session-type>
    </session>
    <session>
      <display-name>Payment service</display-name>
      <ejb-name>PmtSvc</ejb-name>
      <ejb-class>example.ins.payment.PmtSvcBean</ejb-class>
      <session-type>Stateless</session-type>
      <env-entry>
        <description>Authority limit</description>
        <env-entry-name>authLmtAmt</env-entry-name>
        <env-entry-type>java.lang.Integer</env-entry-type>
        <env-entry-value>10000</env-entry-value>
      </env-entry>
    </session>
  </enterprise-beans>
  <assembly-descriptor>
    <method-permission>
      <role-name>adjuster</role-name>
      <method>
        <ejb-name>PmtSvc</ejb-name>
        <method-name>issPmt</method-name>
      </method>
    </method-permission>
  </assembly-descriptor>
</ejb-jar>
