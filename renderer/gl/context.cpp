#include "renderer/gl/context.hpp"

#include <fmt/format.h>
#include <glad/gl.h>
#include <malloc.h>

#include <array>
#include <future>
#include <mutex>
#include <string>
#include <thread>

#include "protocol/error.hpp"
#include "renderer/gl/egl_devices.hpp"

namespace oriel::gl {
namespace {

/// A context that is current from a successful `open` until its end.
class DeviceContext {
 public:
  DeviceContext() = default;
  DeviceContext(const DeviceContext&) = delete;
  DeviceContext& operator=(const DeviceContext&) = delete;

  /// The display stays initialised: it is one object for the whole process, so terminating it would
  /// end every other context on the device.
  ~DeviceContext() {
    if (context_ == EGL_NO_CONTEXT) return;
    release();
    eglDestroyContext(display_, context_);
  }

  void release() const {
    if (eglGetCurrentContext() != context_) return;
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  }

  /// False if the device has no working driver, or no OpenGL 4.5.
  bool open(const EglDevices& devices, std::size_t index) {
    display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices.handles[index], nullptr);
    if (eglInitialize(display_, nullptr, nullptr) != EGL_TRUE) return false;
    eglBindAPI(EGL_OPENGL_API);
    // A driver that cannot report resets refuses to be asked for that.
    context_ = create(true);
    if (context_ == EGL_NO_CONTEXT) context_ = create(false);
    if (context_ == EGL_NO_CONTEXT ||
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) != EGL_TRUE) {
      return false;
    }
    describe(devices.candidates[index]);
    // Mesa also lists GPUs that it has no driver for, and then renders for them on the CPU.
    return device_.cpu || !device_.name.starts_with("llvmpipe");
  }

  DeviceInfo& device() { return device_; }

 private:
  EGLContext create(bool reports_resets) const {
    const std::array<EGLint, 9> attributes{
        EGL_CONTEXT_MAJOR_VERSION,
        4,
        EGL_CONTEXT_MINOR_VERSION,
        5,
        EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        reports_resets ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY : EGL_NONE,
        EGL_LOSE_CONTEXT_ON_RESET,
        EGL_NONE};
    return eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  }

  /// Leaves glad alone, whose flags describe the context that is drawn with.
  void describe(const DeviceCandidate& candidate) {
    const auto text = reinterpret_cast<PFNGLGETSTRINGPROC>(eglGetProcAddress("glGetString"));
    const auto number = reinterpret_cast<PFNGLGETINTEGERVPROC>(eglGetProcAddress("glGetIntegerv"));
    device_ = {.name = reinterpret_cast<const char*>(text(GL_RENDERER)),
               .driver = reinterpret_cast<const char*>(text(GL_VERSION)),
               .uuid = candidate.uuid,
               .cpu = candidate.cpu};
    number(GL_MAX_TEXTURE_IMAGE_UNITS, &device_.texture_units);
  }

  EGLDisplay display_ = EGL_NO_DISPLAY;
  EGLContext context_ = EGL_NO_CONTEXT;
  DeviceInfo device_;
};

std::vector<DeviceInfo> open_each_device() {
  const EglDevices devices = find_egl_devices();
  std::vector<DeviceInfo> working;
  for (std::size_t index = 0; index < devices.handles.size(); ++index) {
    DeviceContext context;
    if (context.open(devices, index)) working.push_back(context.device());
  }
  return working;
}

/// Not an owner: a thread's variables end before a static `Context` does.
thread_local SharedContext* own_context = nullptr;

/// llvmpipe frees its lists of triangles after each pass. If the C library gave those pages back,
/// faulting them in again would cost as much as the vertices do. These are the thresholds that
/// glibc rises to by itself, once it has seen a large block freed.
void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

/// A lost context may be destroyed once the reset is over. Some drivers never say that it is.
void await_end_of_reset() {
  for (int polls = 0; polls < 200 && glGetGraphicsResetStatus() != GL_NO_ERROR; ++polls) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace

SharedContext* current_context() { return own_context; }

bool context_is_lost() {
  // The driver need say so only once.
  return own_context->lost = own_context->lost || glGetGraphicsResetStatus() != GL_NO_ERROR;
}

struct Context::State : DeviceContext, SharedContext {};

Context::Context(std::string_view choice) {
  const EglDevices devices = find_egl_devices();
  const DevicePlan plan = plan_devices(choice, devices.candidates, cuda_environment());
  std::size_t working = 0;
  for (const std::size_t index : plan.order) {
    auto state = std::make_shared<State>();
    if (!state->open(devices, index) || working++ < plan.skip) continue;
    // A process draws on one device, from several threads.
    static std::once_flag loaded;
    std::call_once(loaded, gladLoadGL, eglGetProcAddress);
    if (state->device().cpu && plan.cpu_is_fallback) {
      state->device().warning = "RENDERING ON THE CPU, which is slow: " + plan.why_no_gpu;
    }
    state->on_cpu = state->device().cpu;
    if (state->on_cpu) keep_freed_memory();
    state_ = std::move(state);
    own_context = state_.get();
    return;
  }
  throw Error(
      ErrorCode::device, "device",
      plan.why_no_gpu.empty()
          ? fmt::format("{:?} is no device with OpenGL 4.5; `oriel doctor` lists them", choice)
          : plan.why_no_gpu);
}

Context::~Context() {
  if (own_context != state_.get()) return;
  if (state_->lost) await_end_of_reset();
  state_->release();
  own_context = nullptr;
}

const DeviceUsage& Context::usage() const { return state_->usage; }

const DeviceInfo& Context::device() const { return state_->device(); }

}  // namespace oriel::gl

namespace oriel {

std::vector<DeviceInfo> list_devices() {
  // On a thread of its own, so that the caller's context stays current.
  return std::async(std::launch::async, gl::open_each_device).get();
}

}  // namespace oriel
