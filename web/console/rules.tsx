import { useState } from 'preact/hooks';
import type { Rule } from '../../src/sale/rules.ts';
import { useAction, useAdmin, useRead } from './api.ts';
import { Button, Card, Field, Form, Outcome, Table } from './parts.tsx';
import { useWords } from './words.ts';

const FIELDS = ['on', 'per', 'algorithm', 'limit', 'windowSeconds', 'burst', 'warmUpSeconds', 'name'] as const;
const NUMBERS: string[] = FIELDS.slice(3, 7);
const NEW_RULE: Rule = { on: 'orders', per: 'ip', algorithm: 'token_bucket', limit: 100, windowSeconds: 1 };

export function Rules() {
  const [t, admin] = [useWords(), useAdmin()];
  const stored = useRead<{ rules: Rule[] }>('/v1/admin/rules');
  const mode = useRead<{ essentialOnly: boolean }>('/v1/admin/mode');
  const action = useAction(mode.reload);
  const essentialOnly = !mode.data?.essentialOnly;
  return (
    <>
      <Outcome of={stored} />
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

function RuleForm({ first }: { first: Rule[] }) {
  const [t, admin, action] = [useWords(), useAdmin(), useAction()];
  const [rows, setRows] = useState(first.map((rule, key) => ({ rule, key })));
  const choices: Record<string, Record<string, string>> = t.ruleChoices;

  const save = (values: Record<string, string>) =>
    action.run(async () => {
      const ruleAt = (key: number) =>
        FIELDS.map((name) => [name, values[`${key}.${name}`]] as const)
          .filter(([, text]) => text)
          .map(([name, text]) => [name, NUMBERS.includes(name) ? Number(text) : text]);
      await admin.call('PUT', '/v1/admin/rules', {
        json: { rules: rows.map(({ key }) => Object.fromEntries(ruleAt(key))) },
      });
      return t.saved;
    }, t.ask.rules);

  return (
    <Card title={t.rules}>
      <Form onSubmit={save}>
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
        <Button onClick={() => setRows([...rows, { rule: NEW_RULE, key: (rows.at(-1)?.key ?? -1) + 1 }])}>
          {t.addRule}
        </Button>
        <button type="submit" class="main">
          {t.save}
        </button>
      </Form>
      <Outcome of={action} />
    </Card>
  );
}
