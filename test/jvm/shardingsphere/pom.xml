<!-- The class path of the ShardingSphere-Proxy that the sharding suite starts. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>flashgate.test</groupId>
  <artifactId>shardingsphere</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.shardingsphere</groupId>
      <artifactId>shardingsphere-proxy-bootstrap</artifactId>
      <version>5.1.0</version>
    </dependency>
  </dependencies>
</project>
