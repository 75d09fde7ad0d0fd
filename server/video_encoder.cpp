#include "server/video_encoder.hpp"

#include <wels/codec_api.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "protocol/buffer.hpp"
#include "protocol/color_layout.hpp"
#include "protocol/error.hpp"

namespace oriel::server {
namespace {

/// The most that OpenH264 uses.
constexpr int kThreads = 4;

void check(int result, const char* step) {
  if (result != cmResultSuccess) {
    throw Error(ErrorCode::internal, "h264", std::string("OpenH264 could not ") + step);
  }
}

void describe(SEncParamExt& p, ImageSize size, bool parallel) {
  p.iUsageType = CAMERA_VIDEO_REAL_TIME;
  p.iPicWidth = static_cast<int>((size[0] + 1) / 2 * 2);
  p.iPicHeight = static_cast<int>((size[1] + 1) / 2 * 2);
  p.fMaxFrameRate = 60;
  // Its own rate control needs a steady frame rate, and may skip frames.
  p.iRCMode = RC_OFF_MODE;
  p.bEnableFrameSkip = false;
  p.iComplexityMode = LOW_COMPLEXITY;
  p.uiIntraPeriod = 0;
  p.iNumRefFrame = 1;
  p.eSpsPpsIdStrategy = CONSTANT_ID;
  p.bEnableAdaptiveQuant = false;
  p.bEnableBackgroundDetection = false;
  p.bEnableSceneChangeDetect = false;
  p.iMultipleThreadIdc = parallel ? kThreads : 1;

  SSpatialLayerConfig& layer = p.sSpatialLayers[0];
  layer.iVideoWidth = p.iPicWidth;
  layer.iVideoHeight = p.iPicHeight;
  layer.fFrameRate = p.fMaxFrameRate;
  layer.uiProfileIdc = PRO_BASELINE;
  layer.sSliceArgument.uiSliceMode = parallel ? SM_FIXEDSLCNUM_SLICE : SM_SINGLE_SLICE;
  layer.sSliceArgument.uiSliceNum = parallel ? kThreads : 1;
  // The colours of a JPEG file.
  layer.bVideoSignalTypePresent = true;
  layer.uiVideoFormat = VF_UNDEF;
  layer.bFullRange = true;
  layer.bColorDescriptionPresent = true;
  layer.uiColorPrimaries = CP_BT709;
  layer.uiTransferCharacteristics = TRC_IEC61966_2_1;
  layer.uiColorMatrix = CM_SMPTE170M;
}

Bytes joined(const SFrameBSInfo& info) {
  Buffer<unsigned char> bytes(info.iFrameSizeInBytes);
  unsigned char* end = bytes.data();
  for (const SLayerBSInfo& layer : std::span(info.sLayerInfo).first(info.iLayerNum)) {
    const int size = std::reduce(layer.pNalLengthInByte, layer.pNalLengthInByte + layer.iNalCount);
    end = std::copy_n(layer.pBsBuf, size, end);
  }
  return std::move(bytes).freeze().as<std::byte>();
}

}  // namespace

bool has_h264() { return true; }

struct VideoEncoder::State {
  State(ImageSize size, bool parallel) : size(size), parallel(parallel) {
    ISVCEncoder* made = nullptr;
    check(WelsCreateSVCEncoder(&made), "be created");
    encoder.reset(made);
    int level = WELS_LOG_QUIET;
    encoder->SetOption(ENCODER_OPTION_TRACE_LEVEL, &level);
    encoder->GetDefaultParams(&parameters);
    describe(parameters, size, parallel);
    check(encoder->InitializeExt(&parameters), "start");
    // As it has adjusted them; setting any others again would restart the stream.
    check(encoder->GetOption(ENCODER_OPTION_SVC_ENCODE_PARAM_EXT, &parameters), "start");
  }

  void set_quantizer(double quantizer) {
    const int whole = std::clamp(static_cast<int>(std::lround(quantizer)), 1, 51);
    if (std::exchange(parameters.sSpatialLayers[0].iDLayerQp, whole) == whole) return;
    check(encoder->SetOption(ENCODER_OPTION_SVC_ENCODE_PARAM_EXT, &parameters),
          "set its quantizer");
  }

  const ImageSize size;
  const bool parallel;
  std::unique_ptr<ISVCEncoder, void (*)(ISVCEncoder*)> encoder{nullptr, WelsDestroySVCEncoder};
  SEncParamExt parameters{};
};

VideoFrame VideoEncoder::encode(const Bytes& planes, ImageSize size, const VideoOptions& options) {
  // After a failure, the next frame starts afresh.
  std::shared_ptr<State> state = std::move(state_);
  const bool fresh = !state || state->size != size || state->parallel != options.parallel;
  if (fresh) state = std::make_shared<State>(size, options.parallel);
  state->set_quantizer(options.quantizer + (fresh || options.key ? options.key_coarsening : 0));
  if (options.key) state->encoder->ForceIntraFrame(true);

  const YuvPlanes layout(size[0], size[1]);
  const auto stride = static_cast<int>(layout.stride);
  // It only reads them.
  auto* y = const_cast<unsigned char*>(planes.as<unsigned char>().data());  // NOLINT
  const SSourcePicture picture{.iColorFormat = videoFormatI420,
                               .iStride = {stride, stride / 2, stride / 2},
                               .pData = {y, y + layout.cb_offset(), y + layout.cr_offset()},
                               .iPicWidth = state->parameters.iPicWidth,
                               .iPicHeight = state->parameters.iPicHeight};
  SFrameBSInfo info{};
  check(state->encoder->EncodeFrame(&picture, &info), "encode a frame");
  state_ = std::move(state);
  return {joined(info), info.eFrameType == videoFrameTypeIDR};
}

}  // namespace oriel::server
