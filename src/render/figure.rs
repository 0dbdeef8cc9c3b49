//! Exports a display list as an SVG or TikZ figure.

use std::collections::BTreeSet;

use quick_xml::escape::escape;

use super::display_list::DisplayList;
use super::palette::Colour;
use crate::layout::geometry::BoundingBox;

/// The distance from the vertical centre of a line of text to its baseline, as a fraction of the font size.
const BASELINE_OFFSET: f32 = 0.35;
/// The scale of a TikZ figure, which makes it fit a column of text.
const POINTS_PER_PIXEL: f32 = 0.5;
/// The smallest font size of a TikZ figure, in points.
const MIN_TIKZ_FONT_SIZE: f32 = 5.0;
const TIKZ_REQUIREMENTS: &str = "% Needs \\usepackage{tikz} and \\usetikzlibrary{svg.path}. \
                                 Labels outside Latin-1 need LuaLaTeX and a font for them.\n";

/// Vector shapes, and the rectangle to which an export crops them.
pub struct Figure {
    pub(super) display_list: DisplayList,
    /// In screen pixels.
    pub(super) bounds: BoundingBox,
}

impl Figure {
    /// Returns a standalone SVG document with a transparent background.
    pub fn to_svg(&self) -> String {
        let [left, top] = self.bounds.low.map(f32::round);
        let [width, height] = self.bounds.size().map(f32::round);
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"{left} {top} {width} {height}\" stroke-linejoin=\"round\" text-anchor=\"middle\">\n"
        );
        for (paint, path_data) in &self.display_list.paths {
            let attributes: String = paint
                .to_svg_attributes()
                .iter()
                .map(|(name, value)| format!(" {name}=\"{value}\""))
                .collect();
            svg += &format!("<path{attributes} d=\"{path_data}\"/>\n");
        }
        for text in &self.display_list.texts {
            let font = if text.is_italic {
                r#"font-family="serif" font-style="italic""#
            } else {
                r#"font-family="sans-serif""#
            };
            let [x, centre_y] = text.centre;
            let y = centre_y + BASELINE_OFFSET * text.font_size;
            svg += &format!(
                "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{}\" {font} fill=\"{}\">{}</text>\n",
                text.font_size,
                text.colour,
                escape(replace_control_characters(&text.text))
            );
        }
        svg + "</svg>\n"
    }

    /// Returns a `tikzpicture` environment, in which one pixel is half a point.
    pub fn to_tikz(&self) -> String {
        let DisplayList { paths, texts } = &self.display_list;
        let mut tikz = format!(
            "{TIKZ_REQUIREMENTS}\\begin{{tikzpicture}}\
             [x=1pt, y=1pt, xscale={POINTS_PER_PIXEL}, yscale=-{POINTS_PER_PIXEL}, line join=round]\n"
        );
        let path_colours = paths.keys().map(|paint| paint.colour);
        let colours: BTreeSet<Colour> = path_colours.chain(texts.iter().map(|text| text.colour)).collect();
        for colour @ Colour([red, green, blue]) in colours {
            tikz += &format!("  \\definecolor{{{}}}{{RGB}}{{{red},{green},{blue}}}\n", to_tikz_name(colour));
        }
        let BoundingBox { low: [left, top], high: [right, bottom] } = self.bounds;
        tikz += &format!("  \\clip ({left:.0},{top:.0}) rectangle ({right:.0},{bottom:.0});\n");
        for (paint, path_data) in paths {
            let colour = to_tikz_name(paint.colour);
            let mut style = match paint.stroke_width() {
                Some(width) => format!("draw={colour}, line width={:.2}pt", width * POINTS_PER_PIXEL),
                None => format!("fill={colour}"),
            };
            if let [dash, gap] = paint.dash_pattern() {
                style += &format!(
                    ", dash pattern=on {}pt off {}pt",
                    dash * POINTS_PER_PIXEL,
                    gap * POINTS_PER_PIXEL
                );
            }
            // One command for each subpath, because TeX takes quadratic time in the length of a path.
            for subpath in path_data.split('M').skip(1) {
                tikz += &format!("  \\path[{style}] svg {{M{subpath}}};\n");
            }
        }
        for text in texts {
            let [x, y] = text.centre;
            let size = (text.font_size * POINTS_PER_PIXEL).ceil().max(MIN_TIKZ_FONT_SIZE);
            let face = if text.is_italic { "itshape" } else { "sffamily" };
            let font = format!("\\fontsize{{{size}}}{{{size}}}\\{face}");
            let colour = to_tikz_name(text.colour);
            let content = escape_tex(&text.text);
            tikz += &format!("  \\node[text={colour}, font={font}] at ({x:.1},{y:.1}) {{{content}}};\n");
        }
        tikz + "\\end{tikzpicture}\n"
    }
}

/// Returns `c` followed by the six hexadecimal digits of `colour`.
fn to_tikz_name(colour: Colour) -> String {
    colour.to_string().replace('#', "c")
}

/// Replaces each character that is invalid in XML or TeX with a space.
fn replace_control_characters(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

fn escape_tex(text: &str) -> String {
    let escape_character = |character: char| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        // The empty group prevents the ligatures for dashes and quotation marks.
        '-' | '`' | '\'' | '"' => format!("{character}{{}}"),
        _ => character.to_string(),
    };
    replace_control_characters(text).chars().map(escape_character).collect()
}
