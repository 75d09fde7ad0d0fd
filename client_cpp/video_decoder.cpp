#include "client_cpp/video_decoder.hpp"

#include <turbojpeg.h>
#include <wels/codec_api.h>

#include <array>
#include <utility>

#include "protocol/error.hpp"

namespace oriel::inline client {

bool decodes_h264() { return true; }

struct VideoDecoder::State {
  State() {
    ISVCDecoder* made = nullptr;
    WelsCreateDecoder(&made);
    decoder.reset(made);
    const SDecodingParam parameters{.eEcActiveIdc = ERROR_CON_DISABLE,
                                    .sVideoProperty = {.eVideoBsType = VIDEO_BITSTREAM_AVC}};
    if (!decoder || !converter || decoder->Initialize(&parameters) != 0) {
      throw Error(ErrorCode::internal, "h264", "the decoder could not start");
    }
    int level = WELS_LOG_QUIET;
    decoder->SetOption(DECODER_OPTION_TRACE_LEVEL, &level);
  }

  std::unique_ptr<ISVCDecoder, void (*)(ISVCDecoder*)> decoder{nullptr, WelsDestroyDecoder};
  /// The stream has JPEG's colours.
  std::unique_ptr<void, int (*)(tjhandle)> converter{tjInitDecompress(), tjDestroy};
};

void VideoDecoder::decode(std::span<const std::byte> frame, ImageSize size,
                          std::span<std::byte> rgb) {
  if (!state_) state_ = std::make_shared<State>();
  std::array<unsigned char*, 3> planes{};
  SBufferInfo info{};
  const DECODING_STATE result =
      state_->decoder->DecodeFrameNoDelay(reinterpret_cast<const unsigned char*>(frame.data()),
                                          static_cast<int>(frame.size()), planes.data(), &info);
  const SSysMEMBuffer& picture = info.UsrData.sSystemBuffer;
  if (result != dsErrorFree || info.iBufferStatus != 1 || std::cmp_less(picture.iWidth, size[0]) ||
      std::cmp_less(picture.iHeight, size[1])) {
    throw Error(ErrorCode::malformed, "color", "the daemon's H.264 frame is damaged");
  }
  if (rgb.empty()) return;
  std::array<const unsigned char*, 3> source{planes[0], planes[1], planes[2]};
  const std::array strides{picture.iStride[0], picture.iStride[1], picture.iStride[1]};
  if (tjDecodeYUVPlanes(state_->converter.get(), source.data(), strides.data(), TJSAMP_420,
                        reinterpret_cast<unsigned char*>(rgb.data()), static_cast<int>(size[0]), 0,
                        static_cast<int>(size[1]), TJPF_RGB, 0) != 0) {
    throw Error(ErrorCode::internal, "color", tjGetErrorStr2(state_->converter.get()));
  }
}

}  // namespace oriel::inline client
