#include "renderer/gl/pass_timer.hpp"

#include <glad/gl.h>

#include <algorithm>

namespace oriel::gl {

void PassTimer::start() {
  passes_.clear();
  mark("");
}

void PassTimer::mark(const char* pass) {
  if (queries_.size() == passes_.size()) {
    GLuint name = 0;
    glCreateQueries(GL_TIMESTAMP, 1, &name);
    queries_.emplace_back(Object::Kind::query, name);
  }
  glQueryCounter(queries_[passes_.size()].id(), GL_TIMESTAMP);
  passes_.push_back(pass);
}

std::vector<PassTime> PassTimer::times() const {
  std::vector<PassTime> times;
  GLint64 last = 0;
  for (std::size_t i = 0; i < passes_.size(); ++i) {
    GLint64 nanoseconds = 0;
    glGetQueryObjecti64v(queries_[i].id(), GL_QUERY_RESULT, &nanoseconds);
    nanoseconds = std::max(nanoseconds, last);
    if (i > 0) {
      auto found = std::find_if(times.begin(), times.end(),
                                [&](const PassTime& time) { return time.name == passes_[i]; });
      if (found == times.end()) found = times.insert(found, {passes_[i]});
      found->milliseconds += static_cast<double>(nanoseconds - last) * 1e-6;
    }
    last = nanoseconds;
  }
  return times;
}

}  // namespace oriel::gl
