#pragma once

#include <chrono>

namespace oriel::server {

using Clock = std::chrono::steady_clock;

}  // namespace oriel::server
