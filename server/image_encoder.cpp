#include "server/image_encoder.hpp"

#include <turbojpeg.h>
#include <zstd.h>

#include <array>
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

tjhandle jpeg_encoder() {
  thread_local const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(),
                                                                         tjDestroy);
  return encoder.get();
}

void check_jpeg(int result) {
  if (result != 0) throw Error(ErrorCode::internal, "jpeg", tjGetErrorStr2(jpeg_encoder()));
}

int pixel_format(ColorLayout layout) { return layout == ColorLayout::rgbx ? TJPF_RGBX : TJPF_RGB; }

/// `YuvPlanes` as TurboJPEG takes them.
template <class Byte>
struct Planes {
  Planes(Byte* first, const YuvPlanes& layout)
      : starts{first, first + layout.cb_offset(), first + layout.cr_offset()} {
    const auto stride = static_cast<int>(layout.stride);
    strides = {stride, stride / 2, stride / 2};
  }

  std::array<Byte*, 3> starts;
  std::array<int, 3> strides{};
};

Bytes to_jpeg(const Bytes& pixels, const Camera& camera, const Compression& how) {
  const auto width = static_cast<int>(camera.width);
  const auto height = static_cast<int>(camera.height);
  const auto quality = static_cast<int>(how.jpeg_quality);
  const bool planar = how.layout == ColorLayout::yuv420;
  const int subsampling =
      planar || how.jpeg_quality <= kBestHalvedQuality ? TJSAMP_420 : TJSAMP_444;
  Buffer<std::byte> packed(tjBufSize(width, height, subsampling));
  auto* out = reinterpret_cast<unsigned char*>(packed.data());
  unsigned long size = packed.size();  // NOLINT(google-runtime-int): the library's type
  const unsigned char* in = pixels.as<unsigned char>().data();
  if (planar) {
    Planes planes(in, {camera.width, camera.height});
    check_jpeg(tjCompressFromYUVPlanes(jpeg_encoder(), planes.starts.data(), width,
                                       planes.strides.data(), height, subsampling, &out, &size,
                                       quality, TJFLAG_NOREALLOC));
  } else {
    check_jpeg(tjCompress2(jpeg_encoder(), in, width, 0, height, pixel_format(how.layout), &out,
                           &size, subsampling, quality, TJFLAG_NOREALLOC));
  }
  return std::move(packed).freeze().slice(0, size);
}

Bytes to_planes(const Bytes& pixels, const Camera& camera, ColorLayout layout) {
  if (layout == ColorLayout::yuv420) return pixels;
  const YuvPlanes yuv(camera.width, camera.height);
  Buffer<unsigned char> bytes(yuv.size());
  Planes planes(bytes.data(), yuv);
  check_jpeg(tjEncodeYUVPlanes(jpeg_encoder(), pixels.as<unsigned char>().data(),
                               static_cast<int>(camera.width), 0, static_cast<int>(camera.height),
                               pixel_format(layout), planes.starts.data(), planes.strides.data(),
                               TJSAMP_420, 0));
  return std::move(bytes).freeze().as<std::byte>();
}

}  // namespace

bool compress(CameraFrame& frame, const Compression& how) {
  const Camera& camera = frame.camera;
  const ImageSize size{camera.width, camera.height};
  bool key = true;
  for (Image& image : frame.images) {
    if (how.encoding == Encoding::zstd || image.channel != Channel::color || how.alpha) {
      image.encoding = Encoding::zstd;
      image.bytes = to_zstd(image.bytes);
    } else if (how.encoding == Encoding::h264 && h264_takes(size)) {
      VideoFrame video =
          how.video->encode(to_planes(image.bytes, camera, how.layout), size, how.video_options);
      image.encoding = Encoding::h264;
      image.bytes = std::move(video.bytes);
      key = video.key;
    } else {
      image.encoding = Encoding::jpeg;
      image.bytes = to_jpeg(image.bytes, camera, how);
    }
  }
  return key;
}

}  // namespace oriel::server
