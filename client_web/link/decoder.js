// Turns one view's frames into images.

/** @import { Frame } from './messages.js' */

/** Some hardware decoders keep frames back until more come, which a live view cannot wait for. */
const STALL_MS = 5000;

/** @type {VideoDecoderConfig} */
const H264 = {
  codec: 'avc1.42e034',
  optimizeForLatency: true,
  colorSpace: {
    matrix: 'smpte170m',
    primaries: 'bt709',
    transfer: 'iec61966-2-1',
    fullRange: true,
  },
};

/** WebCodecs exists only on HTTPS and localhost. */
export const HAS_VIDEO_DECODER = 'VideoDecoder' in window;

export class Decoder {
  /** @type {VideoDecoder | null} */
  #video = null;
  /** @type {Map<number, {frame: Frame, arrived: number}>} In the video decoder, by sequence. */
  #inside = new Map();
  #stall = 0;
  #closed = false;
  #onImage;
  #onFailure;

  /**
   * @param {(frame: Frame, image: CanvasImageSource, arrived: number) => void} onImage The image is
   *   valid during the call. The two codecs may overtake each other.
   * @param {(error: unknown) => void} onFailure After this the decoder is of no use.
   */
  constructor(onImage, onFailure) {
    this.#onImage = onImage;
    this.#onFailure = onFailure;
  }

  /** @param {Frame} frame */
  async decode(frame) {
    const arrived = performance.now();
    try {
      if (frame.codec === 'h264') return this.#decodeVideo(frame, arrived);
      const image = await createImageBitmap(new Blob([frame.payload], { type: 'image/jpeg' }));
      if (!this.#closed) this.#onImage(frame, image, arrived);
      image.close();
    } catch (error) {
      this.#fail(error);
    }
  }

  close() {
    this.#closed = true;
    clearTimeout(this.#stall);
    if (this.#video?.state === 'configured') this.#video.close();
  }

  /**
   * @param {Frame} frame
   * @param {number} arrived
   */
  #decodeVideo(frame, arrived) {
    if (!this.#video) {
      this.#video = new VideoDecoder({
        output: (image) => this.#output(image),
        error: (error) => this.#fail(error),
      });
      this.#video.configure(H264);
    }
    this.#inside.set(frame.sequence, { frame, arrived });
    if (this.#inside.size === 1) this.#watch();
    const type = frame.key ? 'key' : 'delta';
    this.#video.decode(
      new EncodedVideoChunk({ type, timestamp: frame.sequence, data: frame.payload }),
    );
  }

  /** @param {VideoFrame} image */
  #output(image) {
    const entry = this.#inside.get(image.timestamp);
    this.#inside.delete(image.timestamp);
    this.#watch();
    if (entry && !this.#closed) this.#onImage(entry.frame, image, entry.arrived);
    image.close();
  }

  #watch() {
    clearTimeout(this.#stall);
    if (this.#inside.size === 0) return;
    this.#stall = setTimeout(() => this.#fail('the video decoder has stalled'), STALL_MS);
  }

  /** @param {unknown} error */
  #fail(error) {
    if (this.#closed) return;
    this.close();
    this.#onFailure(error);
  }
}
