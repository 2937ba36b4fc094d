// Which pointers the user's code may take to an array. These need NVRTC but no GPU.
#include <fusefft/fusefft.hpp>

#include "cuda/nvrtc.hpp"
#include "cuda/step_source.hpp"
#include "harness/expectations.hpp"
#include "support/text.hpp"

namespace fusefft::test {
namespace {

const auto is_refused = fails_with(ErrorCode::compile_failed, "a pointer's type disagrees with its array");

std::string compile(const Code& load, const Code& store) {
  const pipeline::Step step = pipeline::connect({}, {{.length = 2, .role = pipeline::Role::transformed}},
                                                pipeline::loaded({.code = load}, {2}, false, Precision::float32),
                                                pipeline::stored({.code = store}, {2}, false, Precision::float32));
  return cuda::compile(source_of_step(step), 75).image;
}

TEST(PointerTypes, TheInputTheOutputAndEachParameterAreChecked) {
  const auto compile_with = [](const char* input, const char* table, const char* output) {
    return compile(
        {.source = formatted("float2 load(const {}*, Element, int, const {}*) {{ return {{}}; }}", input, table),
         .parameters = parameters<int, const std::int64_t*>(),
         .array_type = "short"},
        {.source = formatted("void store({}*, Element, float2) {{}}", output), .array_type = "double"});
  };
  EXPECT_THAT([&] { compile_with("float", "long", "double"); }, is_refused);
  EXPECT_THAT([&] { compile_with("short", "int", "double"); }, is_refused);
  EXPECT_THAT([&] { compile_with("short", "long", "float"); }, is_refused);
  EXPECT_THAT(compile_with("short", "long long", "double"), testing::StartsWith("\177ELF"));
}

/// Compiles the conversion alone, which is far quicker than a pass.
void convert(std::string_view held, std::string_view view) {
  const std::string text = formatted(R"(#include "kernels/pointer.hpp"
struct Floats {{ float re, im; }};
struct Doubles {{ double parts[2]; }};
struct Nested {{ Floats first; int more; }};
struct Opaque;
class Half {{ unsigned short bits; }};
using Row = float[4];
const {1}* view() {{ return fusefft::kernel::PointerTo<{0}>{{}}; }})",
                                     held, view);
  cuda::compile({.name = "view", .text = text}, 75, cuda::Product::ptx);
}

struct Views {
  const char* held;
  std::vector<const char*> agreeing;
  std::vector<const char*> others;
};

TEST(PointerTypes, OnlyViewsThatAgreeWithTheArrayCompile) {
  for (const auto& [held, agreeing, others] :
       std::vector<Views>{{"void", {"float", "Doubles"}, {}},
                          {"float",
                           {"float", "volatile float", "void", "char", "Floats", "Nested", "Row", "float4", "Opaque"},
                           {"double", "int", "unsigned char", "float2", "Doubles", "short2", "Half"}},
                          {"double", {"double", "Doubles"}, {"float", "float2", "long", "Floats", "Row"}},
                          {"float2", {"float2", "float", "Floats"}, {"double", "double2", "Doubles"}},
                          {"double2", {"double2", "double", "Doubles"}, {"float2", "float4", "Floats"}},
                          {"bool", {"bool", "unsigned char"}, {"int"}},
                          {"signed char", {"signed char", "char2"}, {"unsigned char", "bool"}},
                          {"unsigned char", {"unsigned char", "Nested"}, {"signed char", "float"}},
                          {"unsigned short", {"unsigned short", "Half", "uchar2"}, {"short", "float", "Floats"}},
                          {"int", {"int", "short2"}, {"unsigned", "long", "float"}},
                          {"unsigned long", {"size_t", "unsigned long long", "float*"}, {"long", "double"}}}) {
    for (const char* view : agreeing) EXPECT_NO_THROW(convert(held, view)) << view << " of " << held;
    for (const char* view : others) EXPECT_THAT([&] { convert(held, view); }, is_refused) << view << " of " << held;
  }
}

}  // namespace
}  // namespace fusefft::test
