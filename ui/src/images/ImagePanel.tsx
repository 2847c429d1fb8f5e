// An attempt's screenshots.
import type { AttemptView } from "../api/bindings";
import { imageUrl } from "../api/ipc";

export function ImagePanel({ view }: { view: AttemptView }) {
  const images = view.attempt.evidence.filter(({ kind }) => kind.type === "image");
  return (
    <div className="scroll" tabIndex={0}>
      {images.map(({ name, blob }, index) => (
        <img key={index} className="enlarged-image" src={imageUrl(blob)} alt={name} />
      ))}
    </div>
  );
}
