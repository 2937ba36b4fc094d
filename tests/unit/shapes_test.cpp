#include "cli/shapes.hpp"

#include <fstream>

#include <gmock/gmock.h>

#include "harness/folder.hpp"

namespace fusefft::test {
namespace {

std::vector<cli::ShapeRow> read(const std::string& text) {
  const Folder folder;
  std::ofstream(folder.path / "shapes.tsv") << text;
  return cli::read_shapes(folder.path / "shapes.tsv");
}

TEST(Shapes, ReadsAFileAsASpreadsheetSavesIt) {
  const auto shapes = read("\xEF\xBB\xBFgroup\tkind\r\n\t\t\r\n\"2d\"\t\"r2c\"\tf64\t6x10\t\"3\"\tcolumns\tnote\r\n");
  ASSERT_EQ(shapes.size(), 1);
  EXPECT_EQ(shapes[0].problem().out_of_place, (Layout{.axes = {{6, 30, 18}, {10, 3, 3}}, .batch = {{3, 1, 1}}}));
  EXPECT_EQ(shapes[0].output_reals(), 3 * 6 * 6 * 2);
}

TEST(Shapes, TakesAnyLabel) {
  for (const auto& [written, label] :
       std::initializer_list<std::pair<std::string, std::string>>{{"my speech\t", "my speech"},
                                                                  {"my  speech ", "my speech"},
                                                                  {"\"a \"\"b\"\"\"\t", "a \"b\""},
                                                                  {"12\" disc \t", "12\" disc"},
                                                                  {"big c2c f64\t", "big c2c f64"},
                                                                  {"r2c of speech ", "r2c of speech"},
                                                                  {"group\t", "group"},
                                                                  {"\t", ""}}) {
    const auto shapes = read(written + "r2c\tf32\t400\t3\tpacked\r\n");
    ASSERT_EQ(shapes.size(), 1) << written;
    EXPECT_EQ(shapes[0].text(), label + "\tr2c\tf32\t400\t3\tpacked");
  }
}

TEST(Shapes, TakesAnyLineEnding) {
  EXPECT_EQ(read("a c2c f32 2 1 packed\rb c2c f32 3 1 packed\r\nc c2c f32 4 1 packed\n").size(), 3);
}

TEST(Shapes, NamesTheLineThatIsWrong) {
  EXPECT_THAT([] { read("# note\npow2 c2c f32 16y 1 packed\n"); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("line 2: cannot read \"16y\"")));
  EXPECT_THAT([] { read("pow2 c2c f32 16 4,096 packed\n"); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("\"4,096\" as a batch")));
  EXPECT_THAT([] { read("\r\nmy speech c2x f32 16 1 packed\r\n"); },
              testing::ThrowsMessage<std::runtime_error>(
                  testing::HasSubstr("line 2: the kind must be c2c, r2c or c2r, not c2x")));
  EXPECT_THAT([] { read("\xFF\xFEg"); }, testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("UTF-16")));
}

}  // namespace
}  // namespace fusefft::test
