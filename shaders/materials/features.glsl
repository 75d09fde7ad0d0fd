// What some material in the picture uses; renderer/geometry/features.hpp has the same list.
//! option TEXTURES 1
//! option NORMAL_MAPS 1
//! option UNLIT 1
//! option SPECULAR 1
//! option CLEARCOAT 1
//! option SHEEN 1
//! option TRANSMISSION 1
//! option ANISOTROPY 1
//! option IRIDESCENCE 1
