import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { type PictureSize, pictureUrlOf } from '../../src/contract/pictures.ts';

/** Uploaded pictures are taken from this address. The default is the page's own server. */
export const PictureServer = createContext('');

interface Props {
  url: string | null | undefined;
  size?: PictureSize;
  alt?: string;
  class?: string;
  isLazy?: boolean;
}

export function Picture({ url, size = 'small', alt = '', isLazy, ...others }: Props) {
  const server = useContext(PictureServer);
  if (!url) return null;
  return <img src={pictureUrlOf(url, server, size)} alt={alt} loading={isLazy ? 'lazy' : undefined} {...others} />;
}
