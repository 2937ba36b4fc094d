// libsndfile. It is loaded on first use, so that the commands without audio run without it.
#pragma once

#include <sndfile.h>

#include "support/library.hpp"

namespace fusefft::cli {

struct Sndfile {
  Library library{{"libsndfile.so.1"}, ErrorCode::missing_dependency, "Install libsndfile.", "read or write audio"};

  FUSEFFT_IMPORT(sf_open);
  FUSEFFT_IMPORT(sf_open_virtual);
  FUSEFFT_IMPORT(sf_close);
  FUSEFFT_IMPORT(sf_command);
  FUSEFFT_IMPORT(sf_error);
  FUSEFFT_IMPORT(sf_strerror);
  FUSEFFT_IMPORT(sf_readf_double);
  FUSEFFT_IMPORT(sf_write_double);
  FUSEFFT_IMPORT(sf_set_chunk);
  FUSEFFT_IMPORT(sf_set_string);
};

inline const Sndfile& sndfile() {
  static const Sndfile api;
  return api;
}

inline int container_of(const SF_INFO& info) { return info.format & SF_FORMAT_TYPEMASK; }
inline int encoding_of(const SF_INFO& info) { return info.format & SF_FORMAT_SUBMASK; }

}  // namespace fusefft::cli
