// Included by dialect.glsl.
#pragma once

CONSTANT float kPi = 3.14159265358979f;
