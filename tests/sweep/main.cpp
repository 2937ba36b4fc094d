// fusefft-sweep: the error of every length in a range against a long double reference. It fails if one is past the
// bound.
#include <cstdio>
#include <functional>
#include <optional>

#include <CLI/CLI.hpp>
#include <fusefft/fusefft.hpp>

#include "bench/contestant.hpp"
#include "cli/parse.hpp"
#include "harness/expectations.hpp"
#include "harness/gpu_switch.hpp"
#include "support/text.hpp"

namespace fusefft::test {
namespace {

struct Request {
  std::vector<std::string> contestants;
  std::vector<std::string> kinds{"c2c", "r2c", "c2r"};
  std::vector<std::string> precisions{"f32", "f64"};
  int first = 1;
  int last = 10000;
  int step = 1;
  std::string compile_for;
};

/// Short lengths get several lines, so that the error is a fair sample.
std::int64_t distinct_lines(std::int64_t length) { return 1 + 512 / length; }

/// The CPU takes a few lines in another way than many.
std::vector<std::int64_t> repeats_for(const std::string& contestant) {
  return contestant == "cpu" ? std::vector<std::int64_t>{1, 17} : std::vector<std::int64_t>{17};
}

cli::ShapeRow row_of(const std::string& kind, const std::string& precision, std::int64_t length, std::int64_t repeats) {
  return {"sweep",
          kind,
          precision,
          std::to_string(length),
          distinct_lines(length) * repeats,
          "packed",
          cli::kinds_by_name.at(kind),
          {length}};
}

template <class Real>
std::vector<Real> transform(const std::string& contestant, const cli::ShapeRow& row, const std::vector<Real>& values) {
  const Device device = contestant == "cpu" ? Device::cpu : Device::cuda;
  Buffer input(values, device);
  Buffer<Real> output(row.output_reals(), device);
  if (contestant == "cufft") {
    const GpuScope scope(0);  // cuFFT runs only with a current context
    static const bench::Contestant nvidia = bench::open_nvidia();
    bench::ContestantPlan(nvidia, row).run(input.address(), output.address());
  } else {
    Problem problem = row.problem();
    problem.in_place.reset();
    AnyPlan(problem, {.device = device, .threads = 1, .effort = contestant == "quick" ? Effort::quick : Effort::tuned})
        .execute(input, output, row.kind == Kind::complex_to_real ? Direction::inverse : Direction::forward);
  }
  return output.to_vector();
}

template <class Real>
std::vector<Exact> exact(std::span<const Real> reals, bool is_real) {
  std::vector<Exact> values;
  for (std::size_t index = 0; index < reals.size(); index += is_real ? 1 : 2)
    values.emplace_back(reals[index], is_real ? 0 : reals[index + 1]);
  return values;
}

template <class Real>
bool check(const Request& request, const std::string& kind, const std::string& precision, std::int64_t length) {
  const cli::ShapeRow once = row_of(kind, precision, length, 1);
  const std::vector<Real> values = random_values<Real>(once.input_reals(), static_cast<unsigned>(length));
  const std::size_t line_reals = values.size() / once.batch;
  std::vector<Exact> expected;
  for (std::size_t first = 0; first < values.size(); first += line_reals) {
    std::ranges::copy(reference_transform(exact(std::span(values).subspan(first, line_reals), kind == "r2c"), once.kind,
                                          {length}, kind == "c2r" ? Direction::inverse : Direction::forward),
                      std::back_inserter(expected));
  }
  bool is_within = true;
  for (const std::string& contestant : request.contestants) {
    double worst = 0;
    for (const std::int64_t repeats : repeats_for(contestant)) {
      std::vector<Real> repeated;
      for (std::int64_t turn = 0; turn < repeats; ++turn) repeated.insert(repeated.end(), values.begin(), values.end());
      const std::vector<Real> results = transform(contestant, row_of(kind, precision, length, repeats), repeated);
      const auto turn = [&](std::int64_t number) {
        return std::span(results).subspan(number * once.output_reals(), once.output_reals());
      };
      for (std::int64_t number = 0; number < repeats; ++number) {
        if (number > 0 && std::ranges::equal(turn(number), turn(0))) continue;
        const double error = relative_error(exact(turn(number), kind == "c2r"), expected);
        if (!(error <= worst) && !std::isnan(worst)) worst = error;
      }
    }
    const double bound = accuracy_bound(once.precision(), {length});
    print("{}\t{}\t{}\t{}\t{:.3e}\t{:.3e}\n", contestant, kind, precision, length, worst, bound);
    is_within = is_within && (worst <= bound || contestant == "cufft");
  }
  return is_within;
}

int sweep(const Request& request) {
  std::vector<Problem> problems;
  int failures = 0;
  for (int length = request.first; length <= request.last; length += request.step) {
    for (const std::string& kind : request.kinds) {
      for (const std::string& precision : request.precisions) {
        if (!request.compile_for.empty()) {
          problems.emplace_back(row_of(kind, precision, length, repeats_for("gpu").front()).problem()).in_place.reset();
        } else if (!(precision == "f32" ? check<float> : check<double>)(request, kind, precision, length)) {
          print(stderr, "{} {} {} is past the bound\n", kind, precision, length);
          ++failures;
        }
      }
    }
  }
  if (!problems.empty()) warm_cache(problems, {}, request.compile_for);
  return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace fusefft::test

int main(int count, char** words) try {
  CLI::App app("Prints the contestant, kind, precision, length, error and bound of each transform.", "fusefft-sweep");
  fusefft::test::Request request;
  app.add_option("CONTESTANTS", request.contestants)->check(CLI::IsMember({"cpu", "gpu", "quick", "cufft"}));
  app.add_option("--kinds", request.kinds)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(fusefft::cli::kinds_by_name));
  app.add_option("--precisions", request.precisions)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(fusefft::cli::precisions_by_name));
  app.add_option("--first", request.first)->check(CLI::PositiveNumber)->capture_default_str();
  app.add_option("--last", request.last)->check(CLI::Range(1, 1 << 24))->capture_default_str();
  app.add_option("--step", request.step)->check(CLI::Range(1, 1 << 24))->capture_default_str();
  app.add_option("--compile-for", request.compile_for, "Only fill the cache for this GPU, which need not be here");
  CLI11_PARSE(app, count, words);
  if (request.contestants.empty() == request.compile_for.empty())
    throw std::runtime_error("give either contestants or --compile-for");
  return fusefft::test::sweep(request);
} catch (const fusefft::Error& error) {
  std::fprintf(stderr, "fusefft-sweep: %s\n", error.what());
  return error.code() == fusefft::ErrorCode::no_device && !fusefft::test::is_gpu_required() ? 77 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fusefft-sweep: %s\n", error.what());
  return 1;
}
