import { useEffect, useRef, useState } from 'preact/hooks';
import type { PublicSale } from '../../src/contract/sale-document.ts';
import { Picture } from '../shared/picture.tsx';
import type { Item } from './basket.ts';
import { layoutOf } from './picker.tsx';
import { useWords } from './words.ts';

const MAX_PICTURES = 12;

/** The chosen item's picture comes first. A grid already shows each piece, so only the chosen one is added then. */
export function picturesOf(sale: PublicSale, item: Item | undefined): string[] {
  const ofItems = layoutOf(sale) === 'pieces' ? [] : sale.items.map(({ imageUrl }) => imageUrl);
  const own = [item?.imageUrl, sale.imageUrl, ...(sale.gallery ?? []), ...ofItems].filter((url) => url !== undefined);
  const first = sale.items[0]?.imageUrl;
  return [...new Set(own.length > 0 || !first ? own : [first])].slice(0, MAX_PICTURES);
}

/** Shows each picture whole, and fills the rest of the frame with the colour of its corner. */
export function Gallery({ pictures, name }: { pictures: string[]; name: string }) {
  const words = useWords();
  const strip = useRef<HTMLDivElement>(null);
  const [shown, setShown] = useState(0);
  const show = (index: number) => strip.current?.scrollTo({ left: index * strip.current.clientWidth });
  useEffect(() => show(0), [pictures[0]]);
  return (
    <section class="gallery" aria-label={words.pictures}>
      <div
        ref={strip}
        tabIndex={pictures.length > 1 ? 0 : undefined}
        onScroll={({ currentTarget }) => setShown(Math.round(currentTarget.scrollLeft / currentTarget.clientWidth))}
      >
        {pictures.map((url, index) => (
          <figure key={url}>
            <Picture url={url} size="large" isLazy={index > 0} />
            <Picture url={url} size="large" alt={name} isLazy={index > 0} />
          </figure>
        ))}
      </div>
      {pictures.length > 1 && (
        <p>
          {pictures.map((url, index) => (
            <button
              key={url}
              type="button"
              aria-label={words.picture(index + 1)}
              aria-current={index === shown}
              onClick={() => show(index)}
            >
              <Picture url={url} isLazy />
            </button>
          ))}
        </p>
      )}
    </section>
  );
}
