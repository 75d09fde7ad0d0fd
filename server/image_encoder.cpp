#include "server/image_encoder.hpp"

#include <turbojpeg.h>
#include <zstd.h>

#include <memory>

#include "protocol/buffer.hpp"

namespace oriel::server {
namespace {

Bytes to_zstd(const Bytes& raw) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  constexpr int kFastLevel = 1;
  Buffer<std::byte> packed(ZSTD_compressBound(raw.size()));
  const std::size_t size = ZSTD_compressCCtx(context.get(), packed.data(), packed.size(),
                                             raw.data(), raw.size(), kFastLevel);
  if (ZSTD_isError(size) != 0) throw Error(ErrorCode::internal, "zstd", ZSTD_getErrorName(size));
  return std::move(packed).freeze().slice(0, size);
}

Bytes to_jpeg(const Bytes& rgb, const Camera& camera, int quality) {
  thread_local const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(),
                                                                         tjDestroy);
  const auto width = static_cast<int>(camera.width);
  const auto height = static_cast<int>(camera.height);
  // Past this quality, halved colour resolution would be the largest error left.
  const int subsampling = quality > 90 ? TJSAMP_444 : TJSAMP_420;
  Buffer<std::byte> packed(tjBufSize(width, height, subsampling));
  auto* out = reinterpret_cast<unsigned char*>(packed.data());
  unsigned long size = packed.size();  // NOLINT(google-runtime-int): the library's type
  if (tjCompress2(encoder.get(), rgb.as<unsigned char>().data(), width, 0, height, TJPF_RGB, &out,
                  &size, subsampling, quality, TJFLAG_NOREALLOC) != 0) {
    throw Error(ErrorCode::internal, "jpeg", tjGetErrorStr2(encoder.get()));
  }
  return std::move(packed).freeze().slice(0, size);
}

}  // namespace

void compress(CameraFrame& frame, const Picture& picture, bool alpha) {
  for (Image& image : frame.images) {
    if (picture.encoding == Encoding::jpeg && image.channel == Channel::color && !alpha) {
      image.encoding = Encoding::jpeg;
      image.bytes = to_jpeg(image.bytes, frame.camera, static_cast<int>(picture.jpeg_quality));
    } else {
      image.encoding = Encoding::zstd;
      image.bytes = to_zstd(image.bytes);
    }
  }
}

}  // namespace oriel::server
