#include "client_cpp/decode.hpp"

#include <turbojpeg.h>
#include <zstd.h>

#include <memory>

#include "protocol/buffer.hpp"

namespace oriel::inline client {
namespace {

Error damaged(const Image& image, const std::string& reason) {
  return {ErrorCode::malformed, std::string(to_string(image.channel)),
          "the daemon's image is damaged: " + reason};
}

void decode_zstd(const Image& image, std::span<std::byte> pixels) {
  const std::size_t size =
      ZSTD_decompress(pixels.data(), pixels.size(), image.bytes.data(), image.bytes.size());
  if (ZSTD_isError(size) != 0) throw damaged(image, ZSTD_getErrorName(size));
  if (size != pixels.size()) throw damaged(image, "it is too short");
}

void decode_jpeg(const Image& image, const Camera& camera, std::span<std::byte> pixels) {
  const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
  const Array<unsigned char> bytes = image.bytes.as<unsigned char>();
  int width = 0;
  int height = 0;
  int subsampling = 0;
  int color_space = 0;
  if (tjDecompressHeader3(decoder.get(), bytes.data(), bytes.size(), &width, &height, &subsampling,
                          &color_space) != 0) {
    throw damaged(image, tjGetErrorStr2(decoder.get()));
  }
  if (std::cmp_not_equal(width, camera.width) || std::cmp_not_equal(height, camera.height) ||
      pixels.size() != std::size_t{3} * camera.width * camera.height) {
    throw damaged(image, "it is not of its camera's size");
  }
  if (tjDecompress2(decoder.get(), bytes.data(), bytes.size(),
                    reinterpret_cast<unsigned char*>(pixels.data()), width, 0, height, TJPF_RGB,
                    0) != 0) {
    throw damaged(image, tjGetErrorStr2(decoder.get()));
  }
}

Bytes pixels_of(const Image& image, const Camera& camera, bool alpha, VideoDecoder* video) {
  const std::size_t size = bytes_per_pixel(image.channel, alpha) * camera.width * camera.height;
  if (image.encoding == Encoding::raw) {
    if (image.bytes.size() != size) throw damaged(image, "it is not of its camera's size");
    return image.bytes;
  }
  Buffer<std::byte> pixels(size);
  if (image.encoding == Encoding::zstd) {
    decode_zstd(image, pixels.span());
  } else if (image.encoding == Encoding::h264) {
    if (video == nullptr || image.channel != Channel::color || alpha)
      throw damaged(image, "it cannot be H.264");
    video->decode(image.bytes.span(), {camera.width, camera.height}, pixels.span());
  } else {
    decode_jpeg(image, camera, pixels.span());
  }
  return std::move(pixels).freeze();
}

}  // namespace

bool is_compressed(const Frames& frames) {
  return !frames.frames.empty() && !frames.frames[0].images.empty() &&
         frames.frames[0].images[0].encoding != Encoding::raw;
}

const Image* video_of(const Frames& frames) {
  if (!is_compressed(frames)) return nullptr;
  const Image& first = frames.frames[0].images[0];
  return first.encoding == Encoding::h264 ? &first : nullptr;
}

std::vector<Frame> decode_frames(const Frames& frames, VideoDecoder* video) {
  std::vector<Frame> result;
  result.reserve(frames.frames.size());
  for (const auto& [camera, images] : frames.frames) {
    Frame& frame = result.emplace_back(Frame{.step = frames.step,
                                             .time = frames.time,
                                             .episode = frames.episode,
                                             .camera = camera,
                                             .alpha = frames.alpha,
                                             .sequence = frames.sequence,
                                             .dropped = frames.dropped,
                                             .diverged = frames.diverged,
                                             .stream = frames.stream});
    for (const Image& image : images) {
      frame.encoded_bytes += image.bytes.size();
      frame.images[static_cast<std::size_t>(image.channel)] =
          pixels_of(image, camera, frame.alpha, video);
    }
  }
  return result;
}

}  // namespace oriel::inline client
