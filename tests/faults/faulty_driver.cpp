// Preloaded into a daemon, this makes its OpenGL driver fail as KHR_robustness allows. A test gives
// its orders through a file that both map: see faulty_driver.py.
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <utility>

namespace {

using Number = std::atomic<std::int64_t>;

/// Each is off at 0.
struct Orders {
  /// Raising it loses every context that there is.
  Number resets;
  /// These count down, and the one that gets to 0 fails. A call is a pass, a wait or an allocation.
  Number calls_to_reset;
  Number allocations_to_failure;
  /// A texture of this width resets the device; one of at least that does not fit.
  Number fatal_width;
  Number outsized_width;
  Number refuses_contexts;
  /// No fence passes on the thread that opened the device first; or on the others.
  Number stuck;
  Number others_stuck;
  /// What the test reads: calls and allocations so far, and waits that were held up.
  Number calls;
  Number allocations;
  Number held_waits;
};

Orders& orders() {
  static void* const mapped = mmap(nullptr, sizeof(Orders), PROT_READ | PROT_WRITE, MAP_SHARED,
                                   open(std::getenv("FAULTY_DRIVER"), O_RDWR | O_CLOEXEC), 0);
  return *static_cast<Orders*>(mapped);
}

struct Context {
  std::int64_t resets_before = 0;
  bool reports_resets = false;
  bool lost = false;
  /// The reset is under way for so many more questions.
  int answers = 2;
  bool out_of_memory = false;
};

thread_local Context context;

bool on_first_thread() {
  static const std::thread::id first = std::this_thread::get_id();
  return first == std::this_thread::get_id();
}

bool counts_down(Number& left) { return left > 0 && --left == 0; }

/// With no context current, the loader ignores every command, as a lost context does.
bool is_lost() {
  if (!context.lost && context.resets_before != orders().resets) {
    context.lost = true;
    eglMakeCurrent(eglGetCurrentDisplay(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  }
  return context.lost;
}

bool survives_call() {
  ++orders().calls;
  if (counts_down(orders().calls_to_reset)) ++orders().resets;
  return !is_lost();
}

bool allocates(GLsizei width) {
  ++orders().allocations;
  if (width != 0 && width == orders().fatal_width) ++orders().resets;
  const bool fails = counts_down(orders().allocations_to_failure) ||
                     (orders().outsized_width != 0 && width >= orders().outsized_width);
  context.out_of_memory |= fails;
  return survives_call() && !fails;
}

template <class Function>
Function real(const char* name) {
  static const auto find =
      reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(dlsym(RTLD_NEXT, "eglGetProcAddress"));
  return reinterpret_cast<Function>(find(name));
}

void use_program(GLuint program) {
  if (survives_call()) real<PFNGLUSEPROGRAMPROC>("glUseProgram")(program);
}

void buffer_storage(GLuint buffer, GLsizeiptr size, const void* data, GLbitfield flags) {
  if (!allocates(0)) return;
  real<PFNGLNAMEDBUFFERSTORAGEPROC>("glNamedBufferStorage")(buffer, size, data, flags);
}

void texture_storage(GLuint texture, GLsizei levels, GLenum format, GLsizei width, GLsizei height,
                     GLsizei layers) {
  if (!allocates(width)) return;
  real<PFNGLTEXTURESTORAGE3DPROC>("glTextureStorage3D")(texture, levels, format, width, height,
                                                        layers);
}

/// A lost context's fences never pass.
GLenum wait_for_fence(GLsync fence, GLbitfield flags, GLuint64 nanoseconds) {
  if (survives_call() && (on_first_thread() ? orders().stuck : orders().others_stuck) == 0) {
    return real<PFNGLCLIENTWAITSYNCPROC>("glClientWaitSync")(fence, flags, nanoseconds);
  }
  ++orders().held_waits;
  std::this_thread::sleep_for(std::chrono::nanoseconds(nanoseconds));
  return GL_TIMEOUT_EXPIRED;
}

GLenum error() {
  if (is_lost()) return context.reports_resets ? GL_CONTEXT_LOST : GL_NO_ERROR;
  if (std::exchange(context.out_of_memory, false)) return GL_OUT_OF_MEMORY;
  return real<PFNGLGETERRORPROC>("glGetError")();
}

GLenum reset_status() {
  const bool tells = is_lost() && context.reports_resets && context.answers-- > 0;
  return tells ? GL_UNKNOWN_CONTEXT_RESET : GL_NO_ERROR;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext shared,
                            const EGLint* attributes) {
  on_first_thread();
  if (orders().refuses_contexts != 0) return EGL_NO_CONTEXT;
  context = {.resets_before = orders().resets};
  for (const EGLint* at = attributes; *at != EGL_NONE; at += 2) {
    context.reports_resets |= at[0] == EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY &&
                              at[1] == EGL_LOSE_CONTEXT_ON_RESET;
  }
  return reinterpret_cast<PFNEGLCREATECONTEXTPROC>(dlsym(RTLD_NEXT, "eglCreateContext"))(
      display, config, shared, attributes);
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char* name) {
  using Any = __eglMustCastToProperFunctionPointerType;
  const std::string_view asked = name;
  if (asked == "glUseProgram") return reinterpret_cast<Any>(use_program);
  if (asked == "glNamedBufferStorage") return reinterpret_cast<Any>(buffer_storage);
  if (asked == "glTextureStorage3D") return reinterpret_cast<Any>(texture_storage);
  if (asked == "glClientWaitSync") return reinterpret_cast<Any>(wait_for_fence);
  if (asked == "glGetError") return reinterpret_cast<Any>(error);
  if (asked == "glGetGraphicsResetStatus") return reinterpret_cast<Any>(reset_status);
  return real<Any>(name);
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
