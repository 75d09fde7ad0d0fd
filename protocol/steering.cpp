#include "protocol/steering.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "protocol/checks.hpp"
#include "protocol/text.hpp"

namespace oriel {

void check_value(const Control& control, double value) {
  const bool slider = control.kind == ControlKind::slider;
  if (slider ? value >= control.min && value <= control.max : value == 0 || value == 1) return;
  throw Error(ErrorCode::out_of_range, item_path("controls", control.name) + ".value",
              slider ? fmt::format("{} is outside {} to {}", value, control.min, control.max)
                     : fmt::format("a toggle is on or off, not {}", value));
}

void validate(const Control& control) {
  check_name(control.name, "name");
  const auto refuse = [&](const char* field, const char* reason) {
    throw Error(ErrorCode::out_of_range, item_path("controls", control.name) + field, reason);
  };
  if (control.kind > ControlKind::step) refuse(".kind", "is not a known one");
  if (control.kind == ControlKind::slider) {
    const double range = control.max - control.min;
    if (!std::isfinite(range) || range <= 0) refuse(".max", "must be finite, and above min");
    if (!(control.step >= 0 && control.step <= range)) {
      refuse(".step", "must be from 0, for any value, to max - min");
    }
  }
  if (!control.is_pressed()) {
    check_value(control, control.value);
  } else if (!std::isfinite(control.value) || control.value < 0) {
    refuse(".value", "must be a count of presses");
  }
}

void validate(const Panel& panel) {
  check_limit(panel.controls.size(), kMaxControls, "controls", "controls");
  std::set<std::string_view> names;
  for (const Control& control : panel.controls) {
    validate(control);
    if (names.insert(control.name).second) continue;
    throw Error(ErrorCode::name_in_use, item_path("controls", control.name), "is there twice");
  }
}

void validate(const Samples& samples) {
  check_limit(samples.series.size(), kMaxSeries, "series", "series");
  for (const Series& series : samples.series) {
    check_name(series.name, "name");
    check_limit(series.samples.size(), kMaxSamples, "samples", "samples");
    check_limit(series.first, std::size_t{1} << 53, "samples", "first");
    for (const Sample& sample : series.samples) {
      if (std::isfinite(sample.time)) continue;
      throw Error(ErrorCode::out_of_range, item_path("series", series.name) + ".time",
                  "must be finite");
    }
  }
}

void validate(const Pick& pick) {
  check_bounded(pick.point, 3, "point");
  check_bounded(pick.normal, 3, "normal");
}

void validate(const Drag& drag) {
  check_bounded(drag.local, 3, "local");
  check_bounded(drag.target, 3, "target");
}

}  // namespace oriel
