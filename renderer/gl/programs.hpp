#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <unordered_map>

#include "renderer/gl/object.hpp"

namespace oriel::gl {

/// The options that specialise a shader. One that is 0 is left out, so equal sets read the same.
class Options {
 public:
  template <class Value>
  Options& set(std::string_view name, Value value) {
    if (const int number = static_cast<int>(value); number != 0) {
      text_.append("#define ").append(name).append(" ").append(std::to_string(number)) += '\n';
    }
    return *this;
  }

  Options& add(const Options& more) {
    text_ += more.text_;
    return *this;
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// Whether `ORIEL_LOG_SHADERS=1` asks for compiles and textures to be listed on stderr.
bool logs_shaders();

/// Builds programs on first use. Drivers keep compiled shaders on disk between runs, in caches of a
/// bounded size, so one that was dropped comes back quickly.
class Programs {
 public:
  /// Past this, the one that was used longest ago is dropped. A picture needs under a hundred.
  void keep_at_most(std::size_t count) { most_kept_ = count; }

  /// Makes a program current. `files` are paths under shaders/: a compute shader, or a vertex and
  /// a fragment shader.
  void use(std::initializer_list<std::string_view> files, const Options& options = {});

  /// From now on every program has these options too, and is refused if it needs more texture units
  /// than that; 0 leaves the limit to the driver.
  void require(Options common, int unit_limit);

 private:
  struct Program {
    Object object;
    int texture_units;
    std::uint64_t last_use = 0;
  };

  std::unordered_map<std::string, Program> built_;
  std::size_t most_kept_ = SIZE_MAX;
  std::uint64_t uses_ = 0;
  Options common_;
  int unit_limit_ = 0;
};

}  // namespace oriel::gl
