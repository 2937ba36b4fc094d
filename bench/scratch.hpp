#pragma once
#include <sstream>
#include <fmt/format.h>
#include "cuda/nvrtc.hpp"
#include "gpu/disk_cache.hpp"
#include "gpu/kernel_source.hpp"
#include "planner/tile_search.hpp"
namespace fusefft::bench {
inline int env_int(const char* n, int d) { const char* v = getenv(n); return v ? atoi(v) : d; }
template <class F> void fields(planner::Pass& p, F f) {
  auto& j = p.job; auto& s = p.shape;
  auto port = [&](kernel::Port& q) { f(q.values); f(q.medium); f(q.domain); f(q.unit_stride); f(q.twiddle); f(q.chirp); f(q.reach); };
  f(j.method); f(j.precision);
  long n = j.axes.size(); f(n); j.axes.resize(n); for (auto& a : j.axes) { f(a.length); f(a.input_stride); f(a.output_stride); }
  n = j.lines.size(); f(n); j.lines.resize(n); for (auto& a : j.lines) { f(a.length); f(a.input_stride); f(a.output_stride); f(a.position_stride); }
  port(j.input); port(j.output); f(j.length); f(j.padded_length); f(j.chirped_inputs); f(j.position_stride); f(j.half_spectrum_stride); f(j.twiddle_period); f(j.fold_period);
  f(s.threads); f(s.resident_blocks); f(s.points_in_flight); f(s.slots); f(s.axis_count); for (auto& l : s.lengths) f(l);
  f(s.line_axis_count); f(s.part_of_long_axis); f(s.fold_period); f(s.rader); port(s.input); port(s.output);
  f(s.digit_count); for (int i = 0; i < s.digit_count; ++i) { auto& d = s.digits[i]; f(d.axis); f(d.radix); f(d.real); f(d.signal_weight); f(d.spectrum_weight); f(d.pitch); f(d.twiddles); }
  f(s.step_count); for (int i = 0; i < s.step_count; ++i) { auto& t = s.steps[i]; f(t.operation); f(t.digit); for (auto& l : t.lanes) f(l); }
}
inline std::string serialise(planner::Pass p) { std::string t; fields(p, [&](auto& v) { t += std::to_string((long)v) + " "; }); return t; }
inline planner::Pass deserialise(const std::string& t) { planner::Pass p; std::istringstream in(t); fields(p, [&]<class T>(T& v) { long x; in >> x; v = (T)x; }); return p; }
template <class V> void precompile(const V& all) {
  fmt::print("{} kernels\n", all.size()); fflush(stdout);
  if (env_int("DRY", 0) < 2) return;
  gpu::DiskCache cache(gpu::DiskCache::default_folder(), 1ul << 40);
  for (size_t i = env_int("PART", 0); i < all.size(); i += env_int("PARTS", 1)) {
    auto s = gpu::source_of(all[i].candidate.pass); auto key = cuda::compile_key(s, 90);
    if (!cache.find(key)) cache.store(key, cuda::compile(s, 90).image);
  }
}
}
