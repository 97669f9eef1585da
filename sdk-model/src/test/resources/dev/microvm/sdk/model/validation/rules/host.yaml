- expect: kernel-image error spec.template.spec.kernel.image
  trip: {small ~.kernel.image: "kernel:6.1.2"}
  miss: {small ~.kernel.image: "registry.example:5000/kernel:6.1.2"}
- expect: kernel-filename error spec.template.spec.kernel.filename
  trip: {small ~.kernel.filename: null}
  miss: {small ~.kernel.filename: k}
- expect: kernel-path warning spec.template.spec.kernel.filename
  trip: {small ~.kernel.filename: /vmlinux}
  miss: {small ~.kernel.filename: boot/../vmlinux}
- expect: kernel-path error spec.template.spec.kernel.filename
  trip: {small ~.kernel.filename: ../vmlinux}
  miss: {small ~.kernel.filename: ..vmlinux}
- expect: initrd-image error spec.template.spec.initrd.image
  trip: {small ~.initrd: {image: "https://registry.example/initrd:1", filename: initrd}}
  miss: &initrd {small ~.initrd: {image: "registry.example/initrd:1", filename: initrd}}
- expect: initrd-filename error spec.template.spec.initrd.filename
  trip: {small ~.initrd: {image: "registry.example/initrd:1"}}
  miss: *initrd
- expect: initrd-path warning spec.template.spec.initrd.filename
  trip: {small ~.initrd: {image: "registry.example/initrd:1", filename: /initrd}}
  miss: *initrd
- expect: initrd-path error spec.template.spec.initrd.filename
  trip: {small ~.initrd: {image: "registry.example/initrd:1", filename: ../initrd}}
  miss: *initrd
- expect: vcpu-range error spec.template.spec.vcpu
  trip: {small ~.vcpu: 65, small ~.provider: cloudhypervisor}
  miss: {small ~.vcpu: 64, small ~.provider: cloudhypervisor}
- expect: memory-range error spec.template.spec.memoryMb
  trip: {small ~.memoryMb: 32769}
  miss: {small ~.memoryMb: 32768}
- expect: memory-range error spec.template.spec.memoryMb
  trip: {small ~.memoryMb: !!float 65536.0}
  miss: {small ~.memoryMb: !!float 2048.0}
- expect: device-name error spec.template.spec.networkInterfaces[0].guestDeviceName
  trip: {small ~.networkInterfaces.0.guestDeviceName: eth-1}
  miss: {small ~.networkInterfaces.0.guestDeviceName: eth_1}
- expect: guest-mac error spec.template.spec.networkInterfaces[0].guestMac
  trip: {small ~.networkInterfaces.0.guestMac: "52:54:00:12:34"}
  miss: {small ~.networkInterfaces.0.guestMac: 52:54:00:12:34:56}
  besides: [template-fixed-value]
- expect: static-address error spec.template.spec.networkInterfaces[0].address
  trip: {small ~.networkInterfaces.0.address: 192.0.2.7}
  miss: {small ~.networkInterfaces.0.address: 192.0.2.7/24}
  besides: [template-fixed-value, static-address-only]
- expect: static-address-only warning spec.template.spec.networkInterfaces[0].address
  trip: {small ~.networkInterfaces.0.address: 192.0.2.7/24}
  miss: {small ~.networkInterfaces.1: {guestDeviceName: eth2, type: tap, address: 192.0.2.7/24}}
  besides: [template-fixed-value]
- expect: device-name-duplicate error spec.template.spec.networkInterfaces[1].guestDeviceName
  trip: {small ~.networkInterfaces.1: {guestDeviceName: eth1, type: tap}}
  miss: {small ~.networkInterfaces.1: {guestDeviceName: eth2, type: tap}}
- expect: guest-mac-duplicate error spec.template.spec.networkInterfaces[1].guestMac
  trip:
    small ~.networkInterfaces.0.guestMac: 02:00:00:00:00:0a
    small ~.networkInterfaces.1: {guestDeviceName: eth2, type: tap, guestMac: 02-00-00-00-00-0A}
  miss:
    small ~.networkInterfaces.0.guestMac: 02:00:00:00:00:0a
    small ~.networkInterfaces.1: {guestDeviceName: eth2, type: tap, guestMac: 02:00:00:00:00:0B}
  besides: [template-fixed-value]
- expect: guest-mac-multicast warning spec.template.spec.networkInterfaces[0].guestMac
  trip: {small ~.networkInterfaces.0.guestMac: 03:00:00:00:00:0a}
  miss: {small ~.networkInterfaces.0.guestMac: 02:00:00:00:00:0b}
  besides: [template-fixed-value]
- expect: firecracker-mac error spec.template.spec.networkInterfaces[0].guestMac
  provider: firecracker
  trip: {small ~.networkInterfaces.0.guestMac: 02-00-00-00-00-0a}
  miss: {small ~.networkInterfaces.0.guestMac: 02:00:00:00:00:0A}
  besides: [template-fixed-value]
- expect: firecracker-mac warning spec.template.spec.networkInterfaces[0].guestMac
  trip: {small ~.networkInterfaces.0.guestMac: aa:ff:00:00:00:01}
  miss: {small ~.networkInterfaces.0.guestMac: aa:ff:00:00:00:01, small ~.provider: cloudhypervisor}
  besides: [template-fixed-value]
- expect: firecracker-cmdline error spec.template.spec.kernelCmdline
  provider: firecracker
  trip: &many
    small ~.networkInterfaces:
    - {guestDeviceName: eth1, type: tap}
    - {guestDeviceName: eth2, type: tap}
    - {guestDeviceName: eth3, type: tap}
    - {guestDeviceName: eth4, type: tap}
    - {guestDeviceName: eth5, type: tap}
    - {guestDeviceName: eth6, type: tap}
    - {guestDeviceName: eth7, type: tap}
    - {guestDeviceName: eth8, type: tap}
    - {guestDeviceName: eth9, type: tap}
    - {guestDeviceName: eth10, type: tap}
    - {guestDeviceName: eth11, type: tap}
    - {guestDeviceName: eth12, type: tap}
  miss: {small ~.kernelCmdline: {quiet: ""}, small ~.networkInterfaces.1: {guestDeviceName: eth2, type: tap}}
- expect: firecracker-cmdline warning spec.template.spec.kernelCmdline
  trip: *many
  miss: {<<: *many, small ~.provider: cloudhypervisor}
- expect: firecracker-devices warning spec.template.spec.volumes
  trip: &disks
    small ~.volumes:
    - &disk {id: a, image: "registry.example/disk:1"}
    - {<<: *disk, id: b}
    - {<<: *disk, id: c}
    - {<<: *disk, id: d}
    - {<<: *disk, id: e}
    - {<<: *disk, id: f}
    - {<<: *disk, id: g}
    - {<<: *disk, id: h}
    - {<<: *disk, id: i}
    - {<<: *disk, id: j}
    - {<<: *disk, id: k}
    - {<<: *disk, id: l}
    - {<<: *disk, id: m}
    - {<<: *disk, id: p}
    - {<<: *disk, id: o}
    small ~.networkInterfaces.1: {guestDeviceName: eth2, type: tap}
    small ~.networkInterfaces.2: {guestDeviceName: eth3, type: tap}
  miss: {<<: *disks, small ~.provider: cloudhypervisor}
- expect: firecracker-headroom warning spec.template.spec.kernelCmdline
  trip:
    small ~.networkInterfaces:
    - {guestDeviceName: eth1, type: tap}
    - {guestDeviceName: eth2, type: tap}
    - {guestDeviceName: eth3, type: tap}
    - {guestDeviceName: eth4, type: tap}
    - {guestDeviceName: eth5, type: tap}
    - {guestDeviceName: eth6, type: tap}
    - {guestDeviceName: eth7, type: tap}
    - {guestDeviceName: eth8, type: tap}
    - {guestDeviceName: eth9, type: tap}
    - {guestDeviceName: eth10, type: tap}
  miss: {small ~.networkInterfaces.1: {guestDeviceName: eth2, type: tap}}
- expect: cloudhypervisor-socket warning spec.template.spec.provider
  provider: cloudhypervisor
  says: have 37 characters together, and above 36
  trip: {workers metadata.name: lab-workers-abcdef}
  miss: {workers metadata.name: lab-workers-abcde}
  besides: [health-check-unused]
- expect: cloudhypervisor-socket warning spec.template.spec.provider
  trip: {workers metadata.name: lab-workers-abcdef, small ~.provider: cloudhypervisor}
  miss: {workers metadata.name: lab-workers-abcdef}
  besides: [health-check-unused]
- expect: virtiofs-count error spec.template.spec.volumes[1].virtiofsPath
  provider: cloudhypervisor
  trip: {small ~.volumes: [{id: a, virtiofsPath: /a}, {id: b, virtiofsPath: /b}]}
  miss: {small ~.volumes.1: {id: a, virtiofsPath: /a}}
- expect: volume-two-sources error spec.template.spec.volumes[0].virtiofsPath
  provider: cloudhypervisor
  trip: {small ~.volumes.0.virtiofsPath: /a}
  miss: {small ~.volumes.0.virtiofsPath: /a, small ~.volumes.0.image: ""}
- expect: virtiofs-read-only warning spec.template.spec.volumes[1].readOnly
  provider: cloudhypervisor
  trip: {small ~.volumes.1: {id: a, virtiofsPath: /a, readOnly: true}}
  miss: {small ~.volumes.0.readOnly: true}
- expect: provider-unknown error spec.template.spec.provider
  trip: {small ~.provider: cloud-hypervisor}
  miss: {small ~.provider: cloudhypervisor}
- expect: firecracker-macvtap warning spec.template.spec.networkInterfaces[0].type
  trip: {small ~.networkInterfaces.0.type: macvtap}
  miss: {small ~.networkInterfaces.0.type: macvtap, small ~.provider: cloudhypervisor}
- expect: firecracker-macvtap error spec.template.spec.networkInterfaces[0].type
  provider: cloudhypervisor
  trip: {small ~.networkInterfaces.0.type: macvtap, small ~.provider: firecracker}
  miss: {small ~.networkInterfaces.0.type: macvtap}
- expect: firecracker-virtiofs error spec.template.spec.volumes[1].virtiofsPath
  provider: firecracker
  trip: {small ~.volumes.1: {id: a, virtiofsPath: /a}}
  miss: {small ~.volumes.1: {id: a, virtiofsPath: /a}, small ~.provider: cloudhypervisor}
- expect: firecracker-vcpu-limit error spec.template.spec.vcpu
  provider: firecracker
  trip: {small ~.vcpu: 34}
  miss: {small ~.vcpu: 32}
- expect: firecracker-vcpu-odd warning spec.template.spec.vcpu
  provider: firecracker
  trip: {small ~.vcpu: 3}
  miss: {small ~.vcpu: 1}
- expect: firecracker-eth0 error spec.template.spec.networkInterfaces[0].guestDeviceName
  provider: firecracker
  trip: {small ~.networkInterfaces.0.guestDeviceName: eth0}
  miss: {small ~.networkInterfaces.0.guestDeviceName: eth0, small ~.provider: cloudhypervisor}
- expect: volume-image error spec.template.spec.rootVolume.image
  trip: {small ~.rootVolume.image: null}
  miss: {small ~.rootVolume.image: "registry.example/a/b:c"}
- expect: image-tag error spec.template.spec.rootVolume.image
  trip: {small ~.rootVolume.image: registry.example/node}
  miss: {small ~.rootVolume.image: "registry.example/node:latest"}
- expect: image-name error spec.template.spec.rootVolume.image
  trip: {small ~.rootVolume.image: "registry.example/Node:stable"}
  miss: {small ~.rootVolume.image: "Registry.example/node:Stable"}
- expect: image-registry warning spec.template.spec.rootVolume.image
  trip: {small ~.rootVolume.image: "library/ubuntu:22.04"}
  miss: {small ~.rootVolume.image: "docker.io/library/ubuntu:22.04"}
- expect: volume-source error spec.template.spec.volumes[0]
  provider: cloudhypervisor
  trip: {small ~.volumes.0.image: null}
  miss: {small ~.volumes.0.image: null, small ~.volumes.0.virtiofsPath: /a}
- expect: volume-id-duplicate error spec.template.spec.volumes[0].id
  trip: {small ~.volumes.0.id: root}
  miss: {small ~.volumes.0.id: root2}
- expect: kernel-modules warning spec.template.spec.volumes[0].mountPoint
  trip: {small ~.volumes.0.mountPoint: /lib/modules/6.1.22}
  miss: {small ~.volumes.0.mountPoint: /lib/modules/6.1.22, small ~.kernel.image: "registry.example/kernel:6.1"}
- expect: host-endpoint error spec.placement.staticPool.hosts[0].endpoint
  trip: {pool spec.placement.staticPool.hosts.0.endpoint: a.example}
  miss: {pool spec.placement.staticPool.hosts.0.endpoint: "a.example:1"}
- expect: host-endpoint error spec.placement.staticPool.hosts[0].endpoint
  trip: {pool spec.placement.staticPool.hosts.0.endpoint: "grpc://a.example:9090"}
  miss: {pool spec.placement.staticPool.hosts.0.endpoint: "b.example:9091"}
- expect: host-loopback error spec.placement.staticPool.hosts[0].endpoint
  trip: {pool spec.placement.staticPool: {hosts: [{endpoint: "127.0.0.1:9090"}]}}
  miss: {pool spec.placement.staticPool: {hosts: [{endpoint: "128.0.0.1:9090"}]}}
- expect: proxy-url error spec.microvmProxy.endpoint
  trip: {pool spec.microvmProxy.endpoint: "me:hunter2@proxy.example:3128"}
  miss: {pool spec.microvmProxy.endpoint: "http://proxy.example:3128"}
- expect: host-loopback warning spec.placement.staticPool.hosts[0].endpoint
  trip:
    pool spec.microvmProxy.endpoint: http://proxy.example:3128
    pool spec.placement.staticPool: {hosts: [{endpoint: "localhost:9090"}]}
  miss: {pool spec.microvmProxy.endpoint: "http://localhost:3128"}
- expect: firecracker-virtiofs warning spec.template.spec.volumes[1].virtiofsPath
  trip: {small ~.volumes.1: {id: a, virtiofsPath: /a}}
  miss: {small ~.rootVolume.virtiofsPath: /a}
- expect: firecracker-vcpu-limit warning spec.template.spec.vcpu
  trip: {small ~.vcpu: 34}
  miss: {small ~.vcpu: 32}
- expect: firecracker-eth0 warning spec.template.spec.networkInterfaces[0].guestDeviceName
  trip: {small ~.networkInterfaces.0.guestDeviceName: eth0}
  miss: {small ~.networkInterfaces.0.guestDeviceName: eth00}
