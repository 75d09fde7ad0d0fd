#pragma once

#include <string>

namespace oriel {

struct PassTime {
  std::string name;
  double milliseconds = 0;
};

}  // namespace oriel
