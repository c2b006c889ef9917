import { useState } from 'preact/hooks';
import { refusalCodeOf } from '../../src/client/retry.ts';
import { mayMeanThousands } from '../../src/contract/money.ts';
import type { Rule } from '../../src/contract/rules.ts';
import { useAction, useAdmin, useRead } from './api.ts';
import { Button, Card, Field, Form, Outcome, Table } from './parts.tsx';
import { readCount } from './typed.ts';
import { useWords } from './words.ts';

const FIELDS = ['on', 'per', 'algorithm', 'limit', 'windowSeconds', 'burst', 'warmUpSeconds', 'name'] as const;
const COUNTS: string[] = ['limit', 'burst', 'warmUpSeconds'];
const NEW_RULE: Rule = { on: 'orders', per: 'ip', algorithm: 'token_bucket', limit: 100, windowSeconds: 1 };

export function Rules() {
  const t = useWords();
  const admin = useAdmin();
  const stored = useRead<{ rules: Rule[] }>('/v1/admin/rules');
  const mode = useRead<{ essentialOnly: boolean }>('/v1/admin/mode');
  const action = useAction(mode.reload);
  const essentialOnly = !mode.data?.essentialOnly;
  return (
    <>
      {stored.data && <RuleForm first={stored.data.rules} />}
      <Card title={t.mode}>
        <p class="fine">{t.modeHint}</p>
        <p>
          <Button
            onClick={() =>
              action.run(
                () => admin.call('PUT', '/v1/admin/mode', { json: { essentialOnly } }),
                essentialOnly ? t.ask.mode : undefined,
              )
            }
          >
            {essentialOnly ? t.turnOn : t.turnOff}
          </Button>
        </p>
        <Outcome of={action} />
      </Card>
    </>
  );
}

/** The key of a stored rule is its index among the rules that were read. New rows have higher ones. */
interface RuleRow {
  rule: Rule;
  key: number;
}

function RuleForm({ first }: { first: Rule[] }) {
  const t = useWords();
  const admin = useAdmin();
  const action = useAction();
  const rowsOf = (rules: Rule[]): RuleRow[] => rules.map((rule, key) => ({ rule, key }));
  // The form keeps the rules as they were when it was filled in, because those are what its edits replace.
  const [{ seen, fillings }, setForm] = useState({ seen: first, fillings: 0 });
  const [rows, setRows] = useState(rowsOf(first));
  const choices: Record<string, Record<string, string>> = t.ruleChoices;

  function fillFrom({ rules }: { rules: Rule[] }) {
    setForm({ seen: rules, fillings: fillings + 1 });
    setRows(rowsOf(rules));
  }

  function readRule(values: Record<string, string>, key: number): Rule {
    const entries = FIELDS.flatMap((name) => {
      const text = values[`${key}.${name}`]?.trim();
      const label = `${t.ruleFields[name]} ${key + 1}`;
      if (!text) return [];
      if (name === 'windowSeconds' && /^\d+\.\d+$/.test(text) && !mayMeanThousands(text)) return [[name, Number(text)]];
      try {
        return [[name, name === 'windowSeconds' || COUNTS.includes(name) ? readCount(text, t) : text]];
      } catch (error) {
        throw new Error(`${label}: ${(error as Error).message}`);
      }
    });
    return Object.fromEntries(entries);
  }

  const save = (values: Record<string, string>) =>
    action.run(async () => {
      const edited = rows.map(({ key }) => ({ from: seen[key], to: readRule(values, key) }));
      const changes = [
        ...seen.filter((_rule, key) => !rows.some((row) => row.key === key)).map((from) => ({ from })),
        ...edited.filter(({ from, to }) => FIELDS.some((name) => from?.[name] !== to[name])),
      ];
      fillFrom(await admin.call('PATCH', '/v1/admin/rules', { json: { changes } }));
      return t.saved;
    }, t.ask.rules);

  function addRow() {
    const key = Math.max(seen.length, ...rows.map((row) => row.key + 1));
    setRows([...rows, { rule: NEW_RULE, key }]);
  }

  return (
    <Card title={t.rules}>
      <Form key={fillings} onSubmit={save}>
        <div class="wide">
          <Table
            heads={[...FIELDS.map((name) => t.ruleFields[name]), '']}
            keys={rows.map(({ key }) => key)}
            rows={rows.map(({ rule, key }) => [
              ...FIELDS.map((name) => (
                <Field
                  label={`${t.ruleFields[name]} ${key + 1}`}
                  name={`${key}.${name}`}
                  first={rule[name]}
                  choices={choices[name]}
                  isLabelHidden
                />
              )),
              <Button onClick={() => setRows(rows.filter((row) => row.key !== key))}>{t.remove}</Button>,
            ])}
          />
        </div>
        <Button onClick={addRow}>{t.addRule}</Button>
        <button type="submit" class="main">
          {t.save}
        </button>
      </Form>
      <Outcome of={action} />
      {refusalCodeOf(action.error) === 'stale' && (
        <p>
          <Button onClick={() => action.run(async () => fillFrom(await admin.call('GET', '/v1/admin/rules')))}>
            {t.showLatest}
          </Button>
        </p>
      )}
    </Card>
  );
}
