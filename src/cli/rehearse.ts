import { fork } from 'node:child_process';
import { once } from 'node:events';
import { totalmem } from 'node:os';
import { getHeapStatistics } from 'node:v8';
import { Command, Option } from 'commander';
import { SetupError } from '../platform/errors.ts';
import { packageFile } from '../platform/package-files.ts';
import { heapMbFor, type Plan } from '../rehearsal/plan.ts';
import type { Target } from '../rehearsal/rehearse.ts';
import type { SitePlan } from '../rehearsal/site.ts';
import { writeOutput } from './files.ts';
import { operatorAt, type ServerOptions, wholeNumber } from './options.ts';

type Options = Plan & SitePlan & ServerOptions & { site?: boolean; json?: string; html?: string };

export const rehearseCommand = new Command('rehearse')
  .description('drive a simulated crowd through a sale of its own; exits 1 if a promise is broken')
  .option('--url <url>', 'the deployment, with its FLASHGATE_ADMIN_KEY (default: a throwaway one)')
  .option('--buyers <count>', 'the size of the crowd', wholeNumber(1, 1_000_000), 2000)
  .option('--stock <units>', 'units on sale', wholeNumber(1, 100_000), 200)
  .addOption(new Option('--entry <entry>', 'the way in').choices(['room', 'pass', 'direct']).default('room'))
  .option('--rush-seconds <seconds>', 'the time over which people arrive', wholeNumber(1, 3600), 6)
  .option('--max-seconds <seconds>', 'when to stop, if it has not sold out', wholeNumber(1, 3600), 180)
  .option('--bot-percent <percent>', "the bots' part of the visits", wholeNumber(0, 100), 5)
  .option('--seed <number>', 'decides who behaves how', wholeNumber(0, 2 ** 32), 1)
  .addOption(
    new Option('--site', "rehearse a site's queue instead").conflicts(['stock', 'entry', 'botPercent', 'html']),
  )
  .option('--admit-per-minute <count>', 'with --site, its rate', wholeNumber(1, 1_000_000), 1500)
  .option('--absent-percent <percent>', 'with --site, how many never come back', wholeNumber(0, 90), 50)
  .option('--json <file>', 'write the report as JSON')
  .option('--html <file>', 'write the report as one page with charts')
  .action(async ({ url, json, html, site, admitPerMinute, absentPercent, ...plan }: Options) => {
    if (heapMbFor(plan) * 2 ** 20 > getHeapStatistics().heap_size_limit) return runWithHeap(heapMbFor(plan));
    const target = url ? operatorAt({ url }) : await forkThrowaway();
    const report = await (site
      ? playSite(target, { ...plan, admitPerMinute, absentPercent })
      : playSale(target, plan, html));
    if (json) await writeOutput(json, JSON.stringify(report, null, 2));
    process.exitCode = report.passed ? 0 : 1;
  });

async function playSale(target: Target, plan: Plan, html: string | undefined) {
  const { rehearse } = await import('../rehearsal/rehearse.ts');
  const report = await rehearse(target, plan, { say: console.error });
  console.log((await import('../rehearsal/report.ts')).reportText(report));
  if (html) await writeOutput(html, (await import('../rehearsal/report-page.ts')).reportPage(report));
  return report;
}

async function playSite(target: Target, plan: SitePlan) {
  const { rehearseSite } = await import('../rehearsal/site.ts');
  const report = await rehearseSite(target, plan, { say: console.error });
  console.log((await import('../rehearsal/judge-site.ts')).siteReportText(report));
  return report;
}

/** A heap can be sized only at the start, so the command runs again in a process that has a larger one. */
async function runWithHeap(megabytes: number): Promise<void> {
  if (megabytes * 2 ** 20 > totalmem())
    throw new SetupError(`So many buyers need ${megabytes} MB of memory, which is more than this machine has.`);
  const [, program = '', ...args] = process.argv;
  const child = fork(program, args, { execArgv: [`--max-old-space-size=${megabytes}`] });
  process.on('exit', () => child.kill());
  const [code] = await once(child, 'exit');
  process.exitCode = code ?? 1;
}

/**
 * The server gets a process of its own, so that the simulated buyers do not share its event loop. It ends with this
 * one.
 */
async function forkThrowaway(): Promise<{ url: string; key: string }> {
  const child = fork(packageFile('dist/cli/throwaway-process.js'));
  const [target] = await once(child, 'message');
  child.unref();
  child.channel?.unref();
  return target;
}
