/** A link ends before the punctuation of the sentence around it, in Chinese too. */
const LINK = /(https?:\/\/[\w\-.~:/?#@!$&*+,;=%]*[\w/#=])/;

/** Shows someone's text as text, with its web addresses as links. */
export function LinkedText({ text }: { text: string }) {
  return (
    <>
      {text.split(LINK).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          <a href={part} target="_blank" rel="noopener noreferrer">
            {part}
          </a>
        ),
      )}
    </>
  );
}
