#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "client_cpp/frame.hpp"
#include "client_cpp/viewer/cards.hpp"
#include "client_cpp/viewer/orbit.hpp"
#include "protocol/typesetter/typesetter.hpp"

struct GLFWwindow;

namespace oriel::viewer {

/// All that is drawn over the picture.
struct Overlay {
  std::vector<Card> cards;
  /// From a body that is held to the pointer.
  std::optional<std::array<Spot, 2>> tether;

  bool operator==(const Overlay&) const = default;
};

/// The window and what it shows. It only copies pixels, with OpenGL 2.1, which any desktop has,
/// also through VNC and X forwarding. For the main thread only.
class Screen {
 public:
  /// The window is hidden until the first `present`. Throws if there is no display.
  Screen();
  ~Screen();
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  GLFWwindow* window() const { return window_; }
  /// In the screen's own pixels.
  ImageSize size() const;
  double aspect() const;
  /// The screen's pixels in a nominal one.
  double scale() const;
  /// From GLFW's coordinates.
  Spot spot_at(double x, double y) const;

  void set_title(const std::string& title);
  void set_picture(const Frame& frame);
  /// The window's contents were lost.
  void invalidate() { stale_ = true; }
  /// Draws, unless it would look as it does.
  void present(const Overlay& overlay);

 private:
  struct Texture {
    unsigned name = 0;
    glm::ivec2 size{};
  };
  struct PaintedCard {
    Card card;
    Texture texture;
  };

  void draw_picture(const glm::dvec2& window) const;
  void draw_card(const Card& card, PaintedCard& painted, const glm::dvec2& window);

  GLFWwindow* window_ = nullptr;
  std::string title_;
  Texture picture_;
  bool has_alpha_ = false;
  Typesetter typesetter_;
  std::vector<PaintedCard> cards_;
  Overlay shown_;
  ImageSize shown_size_{};
  double shown_scale_ = 0;
  bool stale_ = true;
};

}  // namespace oriel::viewer
