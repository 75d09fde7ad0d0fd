#include "client_cpp/viewer/screen.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

#include "protocol/error.hpp"
#include "protocol/limits.hpp"

namespace oriel::viewer {
namespace {

constexpr glm::ivec2 kFirstSize(1280, 720);
/// Nominal pixels between a card and the window's edge.
constexpr double kGutter = 12;

[[noreturn]] void refuse(const char* what) {
  const char* reason = nullptr;
  glfwGetError(&reason);
  const std::string message =
      fmt::format("cannot open a window: {} ({}); on a machine without one, use the browser viewer",
                  what, reason != nullptr ? reason : "no reason given");
  glfwTerminate();
  throw Error(ErrorCode::device, "", message);
}

void bind(unsigned& texture) {
  if (texture != 0) return glBindTexture(GL_TEXTURE_2D, texture);
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

/// With the bound texture.
void draw_rectangle(const glm::dvec2& corner, const glm::dvec2& size) {
  glBegin(GL_TRIANGLE_STRIP);
  for (const glm::dvec2 at : {glm::dvec2(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
    glTexCoord2d(at.x, at.y);
    glVertex2d(corner.x + at.x * size.x, corner.y + at.y * size.y);
  }
  glEnd();
}

void draw_tether(const std::array<Spot, 2>& ends, const glm::dvec2& window, double scale) {
  glDisable(GL_TEXTURE_2D);
  glColor3f(0.42F, 0.71F, 1);
  glLineWidth(static_cast<float>(2 * scale));
  glPointSize(static_cast<float>(7 * scale));
  for (const GLenum mode : {GL_LINES, GL_POINTS}) {
    glBegin(mode);
    for (const Spot& end : ends) {
      glVertex2d(window.x / 2 + end.x * window.y, (0.5 + end.y) * window.y);
    }
    glEnd();
  }
  glColor3f(1, 1, 1);
  glEnable(GL_TEXTURE_2D);
}

}  // namespace

Screen::Screen() {
  if (glfwInit() == GLFW_FALSE) refuse("there is no display");
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 2);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 1);
  for (const int unused : {GLFW_ALPHA_BITS, GLFW_DEPTH_BITS, GLFW_STENCIL_BITS}) {
    glfwWindowHint(unused, 0);
  }
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "Oriel");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "oriel");
  glm::ivec2 size = kFirstSize;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glm::ivec2 room;
    float monitor_scale = 1;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
    glfwGetMonitorContentScale(monitor, &monitor_scale, nullptr);
    size = glm::clamp(glm::ivec2(glm::vec2(room) / monitor_scale), glm::ivec2(1), size);
  }
  window_ = glfwCreateWindow(size.x, size.y, "Oriel", nullptr, nullptr);
  if (window_ == nullptr) refuse("there is no display with OpenGL 2.1");
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glEnable(GL_TEXTURE_2D);
  glClearColor(0.05F, 0.06F, 0.07F, 1);
}

Screen::~Screen() { glfwTerminate(); }

ImageSize Screen::size() const {
  glm::ivec2 pixels;
  glfwGetFramebufferSize(window_, &pixels.x, &pixels.y);
  const glm::uvec2 fitted = glm::clamp(pixels, 1, static_cast<int>(kMaxImageSide));
  return {fitted.x, fitted.y};
}

double Screen::aspect() const {
  const auto [width, height] = size();
  return static_cast<double>(width) / height;
}

double Screen::scale() const {
  float across = 1;
  glfwGetWindowContentScale(window_, &across, nullptr);
  return across;
}

Spot Screen::spot_at(double x, double y) const {
  glm::ivec2 extent;
  glfwGetWindowSize(window_, &extent.x, &extent.y);
  return (Spot(x, y) + 0.5 - Spot(extent) / 2.0) / static_cast<double>(std::max(extent.y, 1));
}

void Screen::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void Screen::set_picture(const Frame& frame) {
  const glm::ivec2 extent(frame.camera.width, frame.camera.height);
  bind(picture_.name);
  if (std::exchange(picture_.size, extent) != extent) {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, extent.x, extent.y, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 nullptr);
  }
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, extent.x, extent.y, frame.alpha ? GL_RGBA : GL_RGB,
                  GL_UNSIGNED_BYTE, frame.color().data());
  has_alpha_ = frame.alpha;
  stale_ = true;
}

void Screen::present(const Overlay& overlay) {
  const ImageSize pixels = size();
  const bool resized = pixels != shown_size_ || scale() != shown_scale_;
  if (!stale_ && !resized && overlay == shown_) return;
  if (shown_scale_ == 0) glfwShowWindow(window_);
  if (resized) {
    for (PaintedCard& painted : cards_) painted.card = {};
  }
  stale_ = false;
  shown_ = overlay;
  shown_size_ = pixels;
  shown_scale_ = scale();

  const glm::dvec2 window(pixels[0], pixels[1]);
  glViewport(0, 0, static_cast<int>(pixels[0]), static_cast<int>(pixels[1]));
  glLoadIdentity();
  glOrtho(0, window.x, window.y, 0, -1, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  if (picture_.name != 0) draw_picture(window);
  if (overlay.tether) draw_tether(*overlay.tether, window, shown_scale_);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  cards_.resize(std::max(cards_.size(), overlay.cards.size()));
  for (std::size_t i = 0; i < overlay.cards.size(); ++i) {
    if (!overlay.cards[i].rows.empty()) draw_card(overlay.cards[i], cards_[i], window);
  }
  glfwSwapBuffers(window_);
}

void Screen::draw_picture(const glm::dvec2& window) const {
  (has_alpha_ ? glEnable : glDisable)(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glBindTexture(GL_TEXTURE_2D, picture_.name);
  // A frame from before a resize keeps its proportions and its vertical field of view. A smaller
  // one, of an adaptive view, is only rounded differently.
  double width = window.y * picture_.size.x / picture_.size.y;
  if (std::abs(width / window.x - 1) < 0.03) width = window.x;
  draw_rectangle({(window.x - width) / 2, 0}, {width, window.y});
}

void Screen::draw_card(const Card& card, PaintedCard& painted, const glm::dvec2& window) {
  const double gutter = kGutter * shown_scale_;
  const glm::dvec2 room = glm::max(window - 2 * gutter, 1.0);
  bind(painted.texture.name);
  if (std::exchange(painted.card, card) != card) {
    const Bitmap bitmap = paint(card, shown_scale_, room, typesetter_);
    painted.texture.size = bitmap.size;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, bitmap.size.x, bitmap.size.y, 0, GL_RGBA, GL_FLOAT,
                 bitmap.pixels.data());
  }
  const glm::dvec2 extent = painted.texture.size;
  draw_rectangle(glm::floor(gutter + (room - extent) * card.anchor), extent);
}

}  // namespace oriel::viewer
