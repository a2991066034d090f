//! wgpu on the Vulkan instance and device that OpenXR makes.

use anyhow::{Context, Result, anyhow, ensure};
use ash::vk::{self, Handle};
use openxr as xr;
use wgpu::hal::{self, api::Vulkan};

use crate::render::Gpu;

/// Starts a session on a new device, which the session keeps alive.
pub fn start_session(
    runtime: &xr::Instance,
    system: xr::SystemId,
) -> Result<(Gpu, xr::Session<xr::Vulkan>, xr::FrameWaiter, xr::FrameStream<xr::Vulkan>)> {
    // The runtime refuses a session unless it has been asked this.
    let least = runtime.graphics_requirements::<xr::Vulkan>(system)?.min_api_version_supported;
    let least = vk::make_api_version(0, least.major().into(), least.minor().into(), 0).max(vk::API_VERSION_1_1);
    let instance = create_instance(runtime, system, least)?;
    let raw_instance = instance.shared_instance().raw_instance().clone();
    // SAFETY: the instance was made by this runtime for this system.
    let physical = unsafe { runtime.vulkan_graphics_device(system, raw_instance.handle().as_raw() as _) }?;
    let exposed = instance
        .expose_adapter(vk::PhysicalDevice::from_raw(physical as _))
        .context("the headset's graphics card cannot be used")?;
    // SAFETY: the physical device belongs to the instance.
    let families =
        unsafe { raw_instance.get_physical_device_queue_family_properties(exposed.adapter.raw_physical_device()) };
    let family = families
        .iter()
        .position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS))
        .context("the card has no graphics queue")? as u32;
    let wishes = Gpu::wishes(exposed.features, exposed.capabilities.limits.clone());
    let open = create_device(runtime, system, &instance, &exposed, &wishes, family)?;
    let binding = xr::vulkan::SessionCreateInfo {
        instance: raw_instance.handle().as_raw() as _,
        physical_device: physical,
        device: open.device.raw_device().handle().as_raw() as _,
        queue_family_index: family,
        queue_index: 0,
    };
    // SAFETY: each of the three was made from the one before it, and wgpu takes over destroying them.
    let gpu = unsafe {
        let instance = wgpu::Instance::from_hal::<Vulkan>(instance);
        let adapter = instance.create_adapter_from_hal(exposed);
        let (device, queue) = adapter.create_device_from_hal(open, &wishes)?;
        Gpu::adopt(instance, adapter, device, queue)
    };
    // SAFETY: the handles are valid, and the guard keeps them so until the session is gone.
    let (session, waiter, stream) =
        unsafe { runtime.create_session_with_guard::<xr::Vulkan>(system, &binding, Box::new(gpu.clone())) }?;
    Ok((gpu, session, waiter, stream))
}

/// The loader's `vkGetInstanceProcAddr`, under the type that the openxr crate gives it.
fn address_finder(entry: &ash::Entry) -> xr::sys::platform::VkGetInstanceProcAddr {
    // SAFETY: both types describe the same C function.
    unsafe { std::mem::transmute::<vk::PFN_vkGetInstanceProcAddr, _>(entry.static_fn().get_instance_proc_addr) }
}

fn create_instance(runtime: &xr::Instance, system: xr::SystemId, least: u32) -> Result<hal::vulkan::Instance> {
    // SAFETY: loading the system's Vulkan loader runs nothing but its own start-up code.
    let entry = unsafe { ash::Entry::load() }.context("Vulkan is not installed")?;
    // SAFETY: the call has no preconditions.
    let offered = unsafe { entry.try_enumerate_instance_version() }?.unwrap_or(vk::API_VERSION_1_0);
    ensure!(offered >= least, "this headset needs Vulkan 1.{} or newer", vk::api_version_minor(least));
    // wgpu writes shaders for the device's version, which an older instance would make invalid.
    let (version, flags) = (offered.min(least.max(vk::API_VERSION_1_3)), wgpu::InstanceFlags::empty());
    let extensions = hal::vulkan::Instance::desired_extensions(&entry, version, flags)?;
    let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
    let application = vk::ApplicationInfo::default().application_name(c"Planetoid").api_version(version);
    let info = vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&names);
    // SAFETY: `info` outlives the call, and wgpu is told the very version and extensions that the instance has.
    unsafe {
        let made = runtime.create_vulkan_instance(system, address_finder(&entry), std::ptr::from_ref(&info).cast())?;
        let handle = made.map_err(|code| anyhow!("Vulkan did not start: {}", vk::Result::from_raw(code)))?;
        let raw = ash::Instance::load(entry.static_fn(), vk::Instance::from_raw(handle as _));
        Ok(hal::vulkan::Instance::from_raw(
            entry,
            raw,
            version,
            0,
            None,
            extensions,
            flags,
            Default::default(),
            false,
            None,
        )?)
    }
}

fn create_device(
    runtime: &xr::Instance,
    system: xr::SystemId,
    instance: &hal::vulkan::Instance,
    exposed: &hal::ExposedAdapter<Vulkan>,
    wishes: &wgpu::DeviceDescriptor,
    family: u32,
) -> Result<hal::OpenDevice<Vulkan>> {
    let (shared, adapter, features) = (instance.shared_instance(), &exposed.adapter, wishes.required_features);
    let extensions = adapter.required_device_extensions(features);
    let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
    let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
    let mut enabled = adapter.physical_device_features(&extensions, features);
    let info = enabled.add_to_device_create(
        vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&names),
    );
    // SAFETY: `info` outlives the call, and wgpu is told the very extensions, features and queue that the device has.
    unsafe {
        let physical = adapter.raw_physical_device().as_raw() as _;
        let made = runtime.create_vulkan_device(
            system,
            address_finder(shared.entry()),
            physical,
            std::ptr::from_ref(&info).cast(),
        )?;
        let handle = made.map_err(|code| anyhow!("the graphics card did not start: {}", vk::Result::from_raw(code)))?;
        let raw = ash::Device::load(shared.raw_instance().fp_v1_0(), vk::Device::from_raw(handle as _));
        Ok(adapter.device_from_raw(
            raw,
            None,
            &extensions,
            features,
            &wishes.required_limits,
            &wishes.memory_hints,
            family,
            0,
        )?)
    }
}

/// A swapchain's images, which must be as `descriptor` says, as textures. They must be dropped before the swapchain.
pub fn wrap_images(
    gpu: &Gpu,
    swapchain: &xr::Swapchain<xr::Vulkan>,
    descriptor: &wgpu::TextureDescriptor,
) -> Result<Vec<wgpu::Texture>> {
    let attachment = match descriptor.format.has_depth_aspect() {
        true => wgpu::TextureUses::DEPTH_STENCIL_WRITE,
        false => wgpu::TextureUses::COLOR_TARGET,
    };
    let described = hal::TextureDescriptor {
        label: descriptor.label,
        size: descriptor.size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: descriptor.dimension,
        format: descriptor.format,
        usage: attachment | wgpu::TextureUses::RESOURCE,
        memory_flags: hal::MemoryFlags::empty(),
        view_formats: Vec::new(),
    };
    // SAFETY: the images belong to this device. The callback and `External` keep wgpu from destroying what the runtime
    // owns, and the runtime hands each one over in the layout of an attachment.
    let wrap = |image: u64| unsafe {
        let device = gpu.device.as_hal::<Vulkan>().context("the device is not a Vulkan one")?;
        let texture = device.texture_from_raw(
            vk::Image::from_raw(image),
            &described,
            Some(Box::new(|| {})),
            hal::vulkan::TextureMemory::External,
        );
        drop(device);
        Ok(gpu.device.create_texture_from_hal::<Vulkan>(texture, descriptor, attachment))
    };
    swapchain.enumerate_images()?.into_iter().map(wrap).collect()
}
