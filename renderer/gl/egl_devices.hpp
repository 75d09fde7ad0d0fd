#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <vector>

#include "renderer/device_choice.hpp"

namespace oriel::gl {

/// Every device of every EGL driver, in EGL's order. Listing them starts no driver.
struct EglDevices {
  std::vector<EGLDeviceEXT> handles;
  std::vector<DeviceCandidate> candidates;  ///< one for each handle
};

EglDevices find_egl_devices();

/// This process's CUDA_VISIBLE_DEVICES, and the real libcuda.
CudaEnvironment cuda_environment();

}  // namespace oriel::gl
