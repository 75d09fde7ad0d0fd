#include "server/streams/adaptation.hpp"

#include <algorithm>
#include <cmath>

namespace oriel::server {
namespace {

/// Of the link. The rest drains what a large frame has queued.
constexpr double kUsedShare = 0.75;
/// A link with this many bits for each pixel of each frame gets the higher rate.
constexpr double kAmpleBits = 0.4;
constexpr double kHighFps = 60;
constexpr double kLowFps = 30;
/// Pixels are worth more than the last few frames on a CPU, and more still in a small picture.
constexpr double kCpuFps = 26;
constexpr double kSmallFps = 22;
constexpr double kSmallPixels = 2e5;

/// Steps of the quantizer that halve a frame, and that one level is worth.
constexpr double kHalving = 6;
constexpr double kLevelSteps = 3;
/// Past the first, fewer pixels look better than coarser ones. A level must have room to the
/// second.
constexpr double kTooCoarse = 38;
constexpr double kFineEnough = 34;
constexpr double kCoarsest = 44;

/// Bits for each pixel of a video frame that are enough on any link, unless it would get too
/// coarse. So busy a picture hides its errors, and both ends' time grows with the bits.
constexpr double kEnoughBits = 0.5;
constexpr double kEnoughInCrowd = 0.35;
/// A picture with fewer pixels is quick anyway, and shows its errors magnified: it gets as many
/// bits.
constexpr double kQuickPixels = 1280 * 720;
constexpr double kCoarsestByChoice = 36;

/// So busy a video saves few bits, and a JPEG takes half the time at both ends. One is tried if, at
/// these bits for each pixel, it would take this share of the link; more where cores are short.
constexpr double kJpegBits = 1.5;
constexpr double kJpegShare = 0.25;
constexpr double kJpegShareInCrowd = 0.5;
constexpr int kBusyFrames = 5;
constexpr std::chrono::seconds kJpegRetry{10};

constexpr double kLevelPixels = 0.63;
/// A picture with fewer pixels shrinks no further. Below the first, a device's time goes to
/// geometry.
constexpr double kFewestForDevice = 1e5;
constexpr double kFewestForLink = 3e4;
constexpr double kFirstOnCpu = 4e5;

// A device's seconds for a pixel until they are known, since first frames include compiling.
constexpr double kCpuPixelSeconds = 5e-8;
constexpr double kGpuPixelSeconds = 2e-9;
/// A GPU's seconds for a frame below which it gets four samples, and above which it loses them.
constexpr double kSmoothBelow = 0.003;
constexpr double kSmoothUpTo = 0.012;

constexpr double kMostPatience = 16;

}  // namespace

// libjpeg scales its tables by 200 - 2q percent, or by 5000 / q below 50.
double quantizer_of(std::uint32_t jpeg_quality) {
  const double percent = jpeg_quality < 50 ? 5000.0 / jpeg_quality : 200.0 - 2 * jpeg_quality;
  return 20 + kHalving * std::log2(std::max(percent, 6.0) / 20);
}

std::uint32_t jpeg_quality_of(double quantizer) {
  const double percent = 20 * std::exp2((quantizer - 20) / kHalving);
  return static_cast<std::uint32_t>(
      std::max(std::lround(percent > 100 ? 5000 / percent : 100 - percent / 2), 1L));
}

void Adaptation::set(const Conditions& conditions) {
  // The device may have been unknown when the view was opened.
  const double before = conditions.cpu == conditions_.cpu ? pixels_at(level_) : 0;
  const bool resized = conditions.pixels != conditions_.pixels || before == 0;
  conditions_ = conditions;
  if (!resized) return;
  const double unproven = conditions.cpu ? kFirstOnCpu : conditions.pixels;
  level_ = level_for(level_ > 0 && before > 0 ? before : std::max(before, unproven));
  needs_.clear();
  stage_seconds_.clear();
}

double Adaptation::pixels_at(int level) const {
  return conditions_.pixels * std::pow(kLevelPixels, level);
}

int Adaptation::level_for(double pixels) const {
  int level = 0;
  while (pixels_at(level) > pixels) ++level;
  return level;
}

double Adaptation::interval() const {
  const bool ample = conditions_.capacity >= kAmpleBits * conditions_.pixels * kHighFps;
  const double wanted =
      conditions_.max_fps > 0 ? std::min(conditions_.max_fps, 2 * kHighFps) : kHighFps;
  return 1 / (ample && !conditions_.cpu ? wanted : std::min(wanted, kLowFps));
}

double Adaptation::frame_bits() const { return kUsedShare * conditions_.capacity * interval(); }

bool Adaptation::is_quick(int level, double share) const {
  if (level >= level_for(kFewestForDevice)) return true;
  const double fps = pixels_at(level) < kSmallPixels ? kSmallFps
                     : conditions_.cpu               ? kCpuFps
                                                     : kLowFps;
  return stage_seconds_.median() * std::pow(kLevelPixels, level - level_) <=
         share * std::max(interval(), 1 / fps);
}

Effort Adaptation::effort() const {
  return {.scale = std::pow(kLevelPixels, level_ / 2.0),
          .samples = smooth_ ? 4 : 1,
          .fast = conditions_.cpu,
          .halved_color = true};
}

double Adaptation::quantizer() const {
  // Were everything to move at once, which takes about a bit a pixel at 26, the frame should still
  // pass within a few intervals.
  const double safe = 26 + kHalving * std::log2(pixels_at(level_) / (4 * frame_bits()));
  return std::max(std::min(std::max(quantizer_, std::min(safe, kFineEnough)), kCoarsest),
                  quantizer_of(conditions_.jpeg_quality));
}

double Adaptation::full_seconds() const {
  const double usual = conditions_.cpu ? kCpuPixelSeconds : kGpuPixelSeconds;
  return conditions_.pixels * (pixel_seconds_.size() < 3 ? usual : pixel_seconds_.median());
}

void Adaptation::on_frame(const FrameCost& cost, Clock::time_point now) {
  const double pixels = conditions_.pixels * cost.effort.scale * cost.effort.scale;
  pixel_seconds_.add(cost.device_seconds / pixels);
  if (cost.effort.scale != effort().scale) return;
  if (pixel_seconds_.size() >= 3) {
    smooth_ = !conditions_.cpu && !conditions_.crowded && level_ == 0 &&
              full_seconds() < (smooth_ ? kSmoothUpTo : kSmoothBelow);
  }
  if (cost.outsized) return;

  const double bits = 8 * std::max(static_cast<double>(cost.bytes), 1.0);
  const double used = cost.quantizer.value_or(kTooCoarse);
  const auto meeting = [&](double budget) { return used + kHalving * std::log2(bits / budget); };
  double wanted = meeting(frame_bits());
  needs_.add(wanted);
  if (conditions_.video && !prefers_jpeg_) {
    const double enough =
        std::max(pixels, kQuickPixels) * (conditions_.crowded ? kEnoughInCrowd : kEnoughBits);
    wanted = std::max(wanted, std::min(meeting(enough), kCoarsestByChoice));
    const bool busy = meeting(enough) > quantizer_of(conditions_.jpeg_quality);
    busy_frames_ = busy ? std::min(busy_frames_ + 1, kBusyFrames) : 0;
  }
  // Too large a frame delays those behind it, while too small a one only looks a little worse.
  quantizer_ =
      used + (wanted > used ? 0.7 * (wanted - used) : std::max(0.3 * (wanted - used), -1.0));
  stage_seconds_.add(cost.stage_seconds);
  if (stage_seconds_.size() >= 5 && !choose_codec(now)) choose_level(now);
}

bool Adaptation::choose_codec(Clock::time_point now) {
  const double finest = quantizer_of(conditions_.jpeg_quality);
  if (prefers_jpeg_) {
    if (needs_.median() <= finest) return false;
    video_until_ = now + kJpegRetry;
  } else {
    const bool costly = busy_frames_ == kBusyFrames || (conditions_.crowded && !is_quick(0, 1));
    const double share = conditions_.crowded ? kJpegShareInCrowd : kJpegShare;
    const bool fits = kJpegBits * conditions_.pixels <= share * conditions_.capacity * interval();
    if (!conditions_.video || !costly || !fits || now < video_until_) return false;
    quantizer_ = finest;
  }
  prefers_jpeg_ = !prefers_jpeg_;
  busy_frames_ = 0;
  needs_.clear();
  stage_seconds_.clear();
  return true;
}

void Adaptation::choose_level(Clock::time_point now) {
  const double need = needs_.median();
  int level = level_;
  while (!is_quick(level, 1)) ++level;
  if (need > kTooCoarse) {
    const auto steps = static_cast<int>(std::ceil((need - kTooCoarse) / kLevelSteps));
    level = std::max(level, std::min(level_ + steps, level_for(kFewestForLink)));
  }
  if (level > level_) {
    // A size that was just tried and did not hold is tried less often.
    const bool relapse = grew_at_ && to_seconds(now - *grew_at_) < 3;
    patience_ = relapse ? std::min(2 * patience_, kMostPatience) : 1;
    grew_at_.reset();
    return move_to(level);
  }

  const auto affords = [&](int steps) {
    return steps <= level_ && is_quick(level_ - steps, 0.9) &&
           need + steps * kLevelSteps < kFineEnough;
  };
  int steps = 0;
  while (affords(steps + 1)) ++steps;
  if (steps == 0) return roomy_since_.reset();
  if (!roomy_since_) roomy_since_ = now;
  if (to_seconds(now - *roomy_since_) < patience_) return;
  grew_at_ = now;
  move_to(level_ - steps);
}

void Adaptation::move_to(int level) {
  quantizer_ =
      std::max(needs_.median() - (level - level_) * kLevelSteps, std::min(quantizer_, kFineEnough));
  level_ = level;
  needs_.clear();
  stage_seconds_.clear();
  roomy_since_.reset();
}

}  // namespace oriel::server
