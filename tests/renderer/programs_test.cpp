#include "renderer/gl/programs.hpp"

#include <doctest/doctest.h>
#include <glad/gl.h>

#include <thread>

#include "renderer/gl/context.hpp"

namespace oriel {

TEST_CASE("past the limit, the program that was used longest ago is dropped") {
  // On a thread of its own, which leaves the other tests their context.
  std::jthread([] {
    const gl::Context context("auto");
    gl::Programs programs;
    const auto use = [&](std::size_t variant) {
      programs.use({"gl/clear.comp"}, gl::Options().set("VARIANT", variant));
      GLint current = 0;
      glGetIntegerv(GL_CURRENT_PROGRAM, &current);
      return static_cast<GLuint>(current);
    };
    const GLuint first = use(0);
    const GLuint second = use(1);
    for (std::size_t i = 2; i < gl::Programs::kMostKept; ++i) use(i);
    CHECK(use(0) == first);
    CHECK(glIsProgram(second) == GL_TRUE);
    use(gl::Programs::kMostKept);
    CHECK(glIsProgram(first) == GL_TRUE);
    CHECK(glIsProgram(second) == GL_FALSE);
  }).join();
}

}  // namespace oriel
