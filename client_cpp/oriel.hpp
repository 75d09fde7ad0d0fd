// The whole C++ client: see docs/cpp.md. Every failure is an `oriel::Error`, and any thread may
// make any call. The inline namespace `client` keeps its names apart from the daemon's in a program
// that has both.
#pragma once

#include "client_cpp/client.hpp"
#include "client_cpp/color/cube_file.hpp"
#include "client_cpp/color/measurements.hpp"
#include "client_cpp/materials/factories.hpp"
#include "client_cpp/materials/grass.hpp"
#include "client_cpp/materials/predict.hpp"
#include "client_cpp/recording.hpp"
#include "protocol/weather.hpp"
