//! One dark theme with one accent colour, and the icon font.

use egui::{Color32, CornerRadius, FontFamily, FontId, Stroke, TextStyle, vec2};
pub use lucide_icons::Icon;

use crate::material::Srgb;

pub const ACCENT: Color32 = color(crate::editor::tools::ACCENT);
pub const PANEL: Color32 = color(Srgb::hex(0x191b26));
pub const RAISED: Color32 = color(Srgb::hex(0x222534));
pub const WELL: Color32 = color(Srgb::hex(0x11121a));
pub const TEXT: Color32 = color(Srgb::hex(0xe4e6ef));
pub const WEAK: Color32 = color(Srgb::hex(0xa3a9bf));
pub const ERROR: Color32 = color(Srgb::hex(0xff7a85));

pub const fn color(Srgb([red, green, blue]): Srgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn glyph(icon: Icon) -> String {
    char::from(icon).into()
}

pub fn worded(icon: Icon, words: &str) -> String {
    format!("{}  {words}", char::from(icon))
}

/// A context with the theme, and with text of this size in points.
pub fn new_context(text_size: f32) -> egui::Context {
    let context = egui::Context::default();
    apply(&context, text_size);
    context
}

pub fn apply(context: &egui::Context, text_size: f32) {
    let mut fonts = egui::FontDefinitions::default();
    let tweak = egui::FontTweak { y_offset_factor: 0.13, ..Default::default() };
    fonts
        .font_data
        .insert("icons".into(), egui::FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES).tweak(tweak).into());
    // Ahead of egui's own icons, which use some of the same private code points.
    fonts.families.entry(FontFamily::Proportional).or_default().insert(1, "icons".into());
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        for (text_style, size) in [
            (TextStyle::Small, text_size),
            (TextStyle::Body, text_size),
            (TextStyle::Button, text_size),
            (TextStyle::Heading, text_size + 3.0),
        ] {
            style.text_styles.insert(text_style, FontId::proportional(size));
        }
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding, spacing.interact_size) =
            (vec2(6.0, 5.0), vec2(7.0, 3.0), vec2(40.0, 22.0));
        (spacing.indent, spacing.slider_rail_height, spacing.scroll) = (14.0, 5.0, egui::style::ScrollStyle::thin());
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color, visuals.faint_bg_color) =
            (PANEL, RAISED, WELL, RAISED);
        (visuals.selection.bg_fill, visuals.selection.stroke) = (ACCENT, Stroke::new(1.0, WELL));
        (visuals.weak_text_color, visuals.slider_trailing_fill, visuals.indent_has_left_vline) =
            (Some(WEAK), true, false);
        visuals.window_stroke = Stroke::new(1.0, color(Srgb::hex(0x363b52)));
        let widgets = &mut visuals.widgets;
        let states = [
            (&mut widgets.noninteractive, 0x191b26),
            (&mut widgets.inactive, 0x2e3246),
            (&mut widgets.hovered, 0x3c415b),
            (&mut widgets.active, 0x4a5070),
            (&mut widgets.open, 0x3c415b),
        ];
        for (state, fill) in states {
            (state.bg_fill, state.weak_bg_fill) = (color(Srgb::hex(fill)), color(Srgb::hex(fill)));
            (state.fg_stroke.color, state.corner_radius, state.expansion) = (TEXT, CornerRadius::same(4), 0.0);
        }
        // Check boxes and rails have to show on a card too.
        (widgets.inactive.bg_fill, widgets.hovered.bg_fill) = (color(Srgb::hex(0x454b68)), color(Srgb::hex(0x565d80)));
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, color(Srgb::hex(0x2b2f41)));
        (widgets.hovered.bg_stroke, widgets.active.bg_stroke) = (Stroke::NONE, Stroke::new(1.0, ACCENT));
    });
}
