import { useState } from 'preact/hooks';
import { refusalCodeOf } from '../../src/client/retry.ts';
import { MAX_PICTURE_BYTES, PICTURE_TYPES } from '../../src/contract/pictures.ts';
import { Picture } from '../shared/picture.tsx';
import { useAdmin } from './api.ts';
import { useWords } from './words.ts';

interface Props {
  label: string;
  /** With this, many pictures can be chosen or dropped at once. */
  takesMany?: boolean;
  /** It is shown in place of the label. */
  shown?: string | undefined;
  onUploaded(url: string, fileName: string): void;
}

/** Uploads pictures one after another, in the order of their names, and names each that is refused. */
export function PictureUpload({ label, takesMany, shown, onUploaded }: Props) {
  const t = useWords();
  const admin = useAdmin();
  const [left, setLeft] = useState(0);
  const [faults, setFaults] = useState<string[]>([]);

  async function upload(files: File[]) {
    setFaults([]);
    setLeft((count) => count + files.length);
    for (const file of files.sort((a, b) => a.name.localeCompare(b.name, t.locale, { numeric: true }))) {
      try {
        if (file.size > MAX_PICTURE_BYTES) throw new Error();
        onUploaded(await admin.uploadPicture(file), file.name);
      } catch (error) {
        const code = refusalCodeOf(error);
        const cause = !code || code === 'invalid_request' || code === 'too_large' ? t.form.notAPicture : t.errors[code];
        setFaults((earlier) => [...earlier, `${file.name}: ${cause}`]);
      }
      setLeft((count) => count - 1);
    }
  }

  return (
    <div class={takesMany ? 'upload many' : 'upload'} aria-busy={left > 0}>
      {/* The field lies unseen over the whole label, so the browser itself takes a drop. */}
      <label>
        {left > 0 ? t.form.uploading(left) : shown ? <Picture url={shown} /> : takesMany ? label : t.form.photo}
        <input
          type="file"
          accept={PICTURE_TYPES.join()}
          multiple={takesMany}
          aria-label={label}
          onChange={({ currentTarget: input }) => {
            void upload([...(input.files ?? [])]);
            input.value = '';
          }}
        />
      </label>
      {faults.map((fault) => (
        <small key={fault} class="fault" role="alert">
          {fault}
        </small>
      ))}
    </div>
  );
}
