#include "server/streams/refinement.hpp"

#include <algorithm>

namespace oriel::server {
namespace {

// Seconds.
constexpr double kPause = 0.15;
/// Changes that are further apart than this are each refined.
constexpr double kLongestGap = 0.5;
constexpr double kUnnoticed = 0.1;
constexpr double kLongestHold = 0.4;

/// What four and eight samples cost, against one.
constexpr double kFourSamples = 3;
constexpr double kEightSamples = 5;

std::uint32_t quality_for(const Conditions& conditions) {
  const double bits = conditions.capacity * kLongestHold / conditions.pixels;
  return bits >= 3 ? std::max(95U, conditions.jpeg_quality) : bits >= 1.5 ? 91 : 80;
}

}  // namespace

Refinement plan_refinement(const Adaptation& adaptation, const std::optional<Refinement>& shown,
                           double change_gap) {
  // A slow simulation would otherwise flicker between soft and sharp.
  const double pause = change_gap < kLongestGap ? std::max(kPause, 2 * change_gap) : kPause;
  Refinement step{.delay = pause, .jpeg_quality = quality_for(adaptation.conditions())};
  const double plain = adaptation.full_seconds();
  if (plain * kEightSamples <= kUnnoticed && !adaptation.conditions().cpu) {
    step.effort.samples = 8;
  } else if (plain * kFourSamples <= kUnnoticed) {
    step.effort.samples = 4;
  } else if (plain * kFourSamples <= kLongestHold) {
    step.last = shown || adaptation.effort().scale == 1;
    if (step.last) {
      step.effort.samples = 4;
      step.delay += 3 * plain * kFourSamples;
    }
  }
  return step;
}

}  // namespace oriel::server
