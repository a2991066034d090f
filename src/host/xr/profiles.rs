//! The kinds of controller that people own, and which of their inputs is which.

use openxr::ExtensionSet;

/// Where the hands differ, the left's input comes before a `|`. Several that do the same are joined by `&`, and one that is
/// missing is empty.
pub struct Profile {
    pub name: &'static str,
    /// The switch of the extension that it comes with, if it does.
    pub extension: Option<fn(&mut ExtensionSet) -> &mut bool>,
    pub aim: &'static str,
    pub trigger: &'static str,
    pub grip: &'static str,
    /// A grip that measures force, since the fingers lie on it all the time.
    pub squeeze: &'static str,
    /// Those fingers.
    pub hold: &'static str,
    pub stick: &'static str,
    pub stick_click: &'static str,
    pub lower: &'static str,
    pub upper: &'static str,
}

const TOUCH: Profile = Profile {
    name: "oculus/touch_controller",
    extension: None,
    aim: "aim/pose",
    trigger: "trigger/value",
    grip: "squeeze/value",
    squeeze: "",
    hold: "",
    stick: "thumbstick",
    stick_click: "thumbstick/click",
    lower: "x/click|a/click",
    upper: "y/click|b/click",
};

const STICKLESS: Profile = Profile { stick: "", stick_click: "", lower: "", upper: "", ..TOUCH };

pub const PROFILES: [Profile; 13] = [
    TOUCH,
    Profile {
        name: "valve/index_controller",
        grip: "",
        squeeze: "squeeze/force",
        hold: "squeeze/value",
        lower: "a/click",
        upper: "b/click",
        ..TOUCH
    },
    Profile {
        name: "microsoft/motion_controller",
        grip: "squeeze/click",
        lower: "trackpad/click",
        upper: "menu/click",
        ..TOUCH
    },
    Profile {
        name: "htc/vive_controller",
        grip: "squeeze/click",
        stick: "trackpad",
        stick_click: "trackpad/click",
        lower: "menu/click",
        ..STICKLESS
    },
    Profile { name: "khr/simple_controller", trigger: "select/click", grip: "menu/click", ..STICKLESS },
    Profile {
        name: "khr/generic_controller",
        extension: Some(|set| &mut set.khr_generic_controller),
        lower: "primary/click",
        upper: "secondary/click",
        ..TOUCH
    },
    Profile { name: "meta/touch_controller_plus", extension: Some(|set| &mut set.meta_touch_controller_plus), ..TOUCH },
    Profile { name: "facebook/touch_controller_pro", extension: Some(|set| &mut set.fb_touch_controller_pro), ..TOUCH },
    Profile { name: "bytedance/pico4_controller", extension: Some(|set| &mut set.bd_controller_interaction), ..TOUCH },
    Profile {
        name: "hp/mixed_reality_controller",
        extension: Some(|set| &mut set.ext_hp_mixed_reality_controller),
        ..TOUCH
    },
    Profile {
        name: "htc/vive_cosmos_controller",
        extension: Some(|set| &mut set.htc_vive_cosmos_controller_interaction),
        grip: "squeeze/click",
        ..TOUCH
    },
    Profile {
        name: "htc/vive_focus3_controller",
        extension: Some(|set| &mut set.htc_vive_focus3_controller_interaction),
        ..TOUCH
    },
    Profile {
        name: "logitech/mx_ink_stylus_logitech",
        extension: Some(|set| &mut set.logitech_mx_ink_stylus_interaction),
        aim: "tip_logitech/pose",
        trigger: "tip_logitech/force&cluster_middle_logitech/force",
        grip: "cluster_back_logitech/click",
        upper: "cluster_front_logitech/click",
        ..STICKLESS
    },
];
