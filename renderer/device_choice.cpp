#include "renderer/device_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "protocol/error.hpp"
#include "protocol/parsing.hpp"

namespace oriel {
namespace {

using Candidates = std::vector<DeviceCandidate>;

template <class Predicate>
std::vector<std::size_t> indices_where(const Candidates& candidates, Predicate fits) {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    if (fits(candidates[index])) indices.push_back(index);
  }
  return indices;
}

void append(std::vector<std::size_t>& to, const std::vector<std::size_t>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

std::string normalized(std::string_view text) {
  std::string result;
  for (const unsigned char letter : text) {
    if (std::isspace(letter) == 0) result += static_cast<char>(std::tolower(letter));
  }
  return result;
}

/// The GPU whose UUID starts so, if there is just one; two drivers may both list it.
std::vector<std::size_t> with_uuid(const Candidates& candidates, const std::string& prefix) {
  auto found = indices_where(candidates, [&](const DeviceCandidate& candidate) {
    return !prefix.empty() && normalized(candidate.uuid).starts_with(prefix);
  });
  const bool one_gpu = std::all_of(found.begin(), found.end(), [&](std::size_t index) {
    return candidates[index].uuid == candidates[found.front()].uuid;
  });
  if (!one_gpu) found.clear();
  return found;
}

/// The GPU that CUDA would call 0, since EGL numbers devices in its own way.
std::vector<std::size_t> allowed_cuda_gpus(const Candidates& candidates,
                                           const CudaEnvironment& cuda) {
  auto all = indices_where(candidates, [](const DeviceCandidate& each) { return each.cuda; });
  if (all.empty() || !cuda.visible_devices) return all;
  const std::string list = normalized(*cuda.visible_devices);
  const std::string first = list.substr(0, list.find(','));
  if (first.starts_with("gpu-")) return with_uuid(candidates, first);
  const std::optional<std::size_t> index = parse_number<std::size_t>(first);
  if (index == 0U && all.size() == 1) return all;
  if (!index && !first.starts_with("mig-")) return {};
  return with_uuid(candidates, normalized(cuda.first_uuid()));
}

DevicePlan plan_gpus(const Candidates& candidates, const CudaEnvironment& cuda) {
  DevicePlan plan{.order = allowed_cuda_gpus(candidates, cuda)};
  const bool hidden =
      plan.order.empty() && std::any_of(candidates.begin(), candidates.end(),
                                        [](const DeviceCandidate& each) { return each.cuda; });
  plan.why_no_gpu = hidden ? fmt::format("CUDA_VISIBLE_DEVICES={:?} names no GPU that EGL lists",
                                         cuda.visible_devices.value_or(""))
                           : "no GPU driver offers OpenGL 4.5 through EGL (an NVIDIA container "
                             "needs NVIDIA_DRIVER_CAPABILITIES to include graphics)";
  append(plan.order, indices_where(candidates, [](const DeviceCandidate& each) {
           return !each.cuda && !each.cpu;
         }));
  return plan;
}

[[noreturn]] void refuse(std::string reason) {
  throw Error(ErrorCode::device, "device", std::move(reason));
}

}  // namespace

DevicePlan plan_devices(std::string_view choice, const Candidates& candidates,
                        const CudaEnvironment& cuda) {
  const std::string name = normalized(choice);
  const auto cpus = indices_where(candidates, [](const DeviceCandidate& each) { return each.cpu; });
  if (name == "auto" || name == "gpu") {
    DevicePlan plan = plan_gpus(candidates, cuda);
    plan.cpu_is_fallback = name == "auto";
    if (plan.cpu_is_fallback) append(plan.order, cpus);
    if (plan.order.empty()) refuse(plan.why_no_gpu);
    return plan;
  }
  if (name == "cpu") {
    if (cpus.empty()) refuse("EGL lists no CPU renderer; install Mesa's (libegl-mesa0)");
    return {.order = cpus};
  }
  if (const auto index = parse_number<std::size_t>(name)) {
    return {.order = indices_where(candidates, [](const DeviceCandidate&) { return true; }),
            .skip = *index};
  }
  const std::string digits = name.starts_with("gpu-") ? name.substr(4) : name;
  if (digits.empty() || digits.find_first_not_of("0123456789abcdef-") != std::string::npos) {
    throw Error(ErrorCode::invalid_argument, "device",
                fmt::format("{:?} is not auto, gpu, cpu, an index or a UUID", choice));
  }
  DevicePlan plan{.order = with_uuid(candidates, "gpu-" + digits)};
  if (plan.order.empty()) {
    refuse(fmt::format("no single GPU has the UUID {}; `oriel doctor` lists them", choice));
  }
  return plan;
}

}  // namespace oriel
