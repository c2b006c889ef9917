import { accessSync, readFileSync } from 'node:fs';
import { cached, launch, tempFolder } from './processes.js';

/** A JVM with a small heap, on the class path that .ci/install-servers resolved from test/jvm/<name>/pom.xml. */
export function launchJava(name, args, { before = [], env } = {}) {
  let classPath;
  try {
    accessSync(cached('loopback.so'));
    classPath = readFileSync(cached(`${name}.classpath`), 'utf8').trim();
  } catch {
    throw new Error(`${name} is missing. Install a JDK and Maven, then run .ci/install-servers`);
  }
  const flags = [
    '-Xmx512m',
    '-XX:+UseSerialGC',
    // A test ends before the optimising compiler pays. The benchmark keeps it.
    ...(process.env.VITEST ? ['-XX:TieredStopAtLevel=1'] : []),
    '-Djava.net.preferIPv4Stack=true',
    '-cp',
    [...before, classPath].join(':'),
  ];
  return launch('java', [...flags, ...args], {
    install: 'apt-get install default-jdk-headless',
    cwd: tempFolder(name),
    env: { PATH: process.env.PATH, LD_PRELOAD: cached('loopback.so'), ...env },
  });
}
