#include "renderer/gl/egl_devices.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <string>

namespace oriel::gl {
namespace {

using Uuid = std::array<std::uint8_t, 16>;

std::string uuid_text(const Uuid& uuid) {
  std::string text = "GPU";
  for (std::size_t at = 0; at < uuid.size(); ++at) {
    if (at == 0 || at == 4 || at == 6 || at == 8 || at == 10) text += '-';
    text += fmt::format("{:02x}", uuid[at]);
  }
  return text;
}

template <class Function>
Function egl_function(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

DeviceCandidate describe(EGLDeviceEXT device) {
  const char* listed = egl_function<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT")(
      device, EGL_EXTENSIONS);
  const std::string extensions = fmt::format(" {} ", listed != nullptr ? listed : "");
  const auto has = [&](const char* name) {
    return extensions.find(fmt::format(" {} ", name)) != std::string::npos;
  };

  DeviceCandidate candidate{.cpu = has("EGL_MESA_device_software"),
                            .cuda = has("EGL_NV_device_cuda")};
  if (has("EGL_EXT_device_persistent_id") && !candidate.cpu) {
    const auto query = egl_function<PFNEGLQUERYDEVICEBINARYEXTPROC>("eglQueryDeviceBinaryEXT");
    Uuid uuid{};
    EGLint size = 0;
    if (query != nullptr &&
        query(device, EGL_DEVICE_UUID_EXT, sizeof uuid, uuid.data(), &size) == EGL_TRUE) {
      candidate.uuid = uuid_text(uuid);
    }
  }
  return candidate;
}

std::string first_cuda_uuid() {
  // Never closed: once started, CUDA has threads of its own.
  void* library = ::dlopen("libcuda.so.1", RTLD_LAZY);
  if (library == nullptr) return {};
  const auto init = reinterpret_cast<int (*)(unsigned)>(::dlsym(library, "cuInit"));
  const auto get = reinterpret_cast<int (*)(int*, int)>(::dlsym(library, "cuDeviceGet"));
  const auto get_uuid = reinterpret_cast<int (*)(Uuid*, int)>(::dlsym(library, "cuDeviceGetUuid"));
  int device = 0;
  Uuid uuid{};
  const bool found = init != nullptr && get != nullptr && get_uuid != nullptr && init(0) == 0 &&
                     get(&device, 0) == 0 && get_uuid(&uuid, device) == 0;
  return found ? uuid_text(uuid) : std::string();
}

}  // namespace

EglDevices find_egl_devices() {
  const auto query = egl_function<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  constexpr EGLint kMostDevices = 128;
  EglDevices devices{.handles = std::vector<EGLDeviceEXT>(kMostDevices)};
  EGLint count = 0;
  if (query == nullptr || query(kMostDevices, devices.handles.data(), &count) != EGL_TRUE)
    return {};
  devices.handles.resize(count);
  for (EGLDeviceEXT handle : devices.handles) devices.candidates.push_back(describe(handle));
  return devices;
}

CudaEnvironment cuda_environment() {
  CudaEnvironment cuda{.first_uuid = first_cuda_uuid};
  if (const char* value = std::getenv("CUDA_VISIBLE_DEVICES")) cuda.visible_devices = value;
  return cuda;
}

}  // namespace oriel::gl
