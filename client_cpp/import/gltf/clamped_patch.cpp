#include "client_cpp/import/gltf/clamped_patch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace oriel::gltf {

void clamp_patch(Patch& patch, const FieldTable& table, const std::string& place,
                 ImportReport& report) {
  for (auto& entry : patch) {
    const Field& field = table.at(entry.first);
    const auto clamp = [&](double& number) {
      const double given = std::exchange(number, std::clamp(number, field.min, field.max));
      if (std::abs(given - number) <= 1e-3) return;
      report.warnings.push_back(
          fmt::format("{}: {} has {}, which is taken as {}", place, field.path, given, number));
    };
    if (auto* number = std::get_if<double>(&entry.second.data)) clamp(*number);
    if (auto* numbers = std::get_if<Value::Numbers>(&entry.second.data)) {
      std::ranges::for_each(*numbers, clamp);
    }
  }
}

}  // namespace oriel::gltf
