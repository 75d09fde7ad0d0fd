#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace oriel {

/// What EGL tells of a device before its driver has started.
struct DeviceCandidate {
  bool cpu = false;
  bool cuda = false;  ///< an NVIDIA GPU, to which CUDA_VISIBLE_DEVICES applies
  std::string uuid;   ///< as `nvidia-smi -L` writes it, or empty
};

struct CudaEnvironment {
  /// CUDA_VISIBLE_DEVICES, if it is set.
  std::optional<std::string> visible_devices;
  /// The UUID of CUDA's device 0, or empty. Starting CUDA is slow, so this is the last resort.
  std::function<std::string()> first_uuid;
};

/// Which candidates to start, until one is good enough.
struct DevicePlan {
  std::vector<std::size_t> order;
  /// How many that work are passed over first.
  std::size_t skip = 0;
  /// Why no GPU may be left, for the error or the warning.
  std::string why_no_gpu;
  /// The CPU was not asked for, and is only the last resort.
  bool cpu_is_fallback = false;
};

/// `choice` is auto, gpu, cpu, an index or a UUID; the last two outrank CUDA_VISIBLE_DEVICES.
/// Throws `Error` if it is none of these, or if no candidate fits.
DevicePlan plan_devices(std::string_view choice, const std::vector<DeviceCandidate>& candidates,
                        const CudaEnvironment& cuda);

}  // namespace oriel
