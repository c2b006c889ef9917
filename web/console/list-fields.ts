import type { StoredSale } from '../../src/contract/sale-document.ts';

// A sale's lists are typed as text: words with commas between, and questions on lines of their own.

type Questions = NonNullable<StoredSale['questions']>;

export const readWords = (text: string) => text.split(/[\s,，、;]+/).filter(Boolean);

export const showQuestions = (questions: Questions = []) =>
  questions
    .map(
      ({ label, required, choices }) => `${label}${required ? '*' : ''}${choices ? ` = ${choices.join(' | ')}` : ''}`,
    )
    .join('\n');

export function readQuestions(text: string): Questions {
  const lines = text.split('\n').map((line) => line.trim());
  return lines.filter(Boolean).map((line) => {
    const [, asked = line, choices] = /^(.*?)\s*[=＝]([^=＝]*[|｜].*)$/.exec(line) ?? [];
    return {
      label: asked.replace(/\s*[*＊]$/, ''),
      ...(/[*＊]$/.test(asked) && { required: true }),
      ...(choices && {
        choices: choices
          .split(/[|｜]/)
          .map((choice) => choice.trim())
          .filter(Boolean),
      }),
    };
  });
}
