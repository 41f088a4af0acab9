<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="kuberepro" tests="1" failures="0" errors="0" skipped="0">
  <testsuite name="greeter" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="1.0.0 on Kubernetes 1.34.3" classname="greeter" time="44.4">
      <system-out>reproduced: greet failed: cat: can&#39;t open &#39;/settings/greeting&#39;: No such file or directory command terminated with exit code 1; greeter-84dc98844d-nj88q answers: hello&#xA;fixes: add-a-label: ineffective, upgrade: recovered&#xA;evidence: cells/greeter_1.0.0_k8s-1.34.3&#xA;substitution: rebuilt-image: the node and the control plane are conda-forge&#39;s Kubernetes 1.34.3 on Debian 12 with containerd 1.6, Debian 13&#39;s etcd 3.5, CoreDNS 1.8.4 and the ptp network plugin&#xA;substitution: stand-in-image: docker.io/library/busybox:1: Debian&#39;s BusyBox&#xA;substitution: tuning: for speed, the controller manager and the scheduler elect no leader, and have no client rate limit to speak of&#xA;substitution: tuning: for speed, the control plane&#39;s certificates have ECDSA keys&#xA;substitution: tuning: for speed, etcd does not fsync&#xA;substitution: tuning: for speed, image layers are unpacked once, and shared read-only&#xA;substitution: tuning: for speed, the kubelet pulls images side by side&#xA;substitution: tuning: for speed, kubeadm&#39;s phases run in an order in which nothing backs off, and there is one CoreDNS, probed every second</system-out>
    </testcase>
  </testsuite>
</testsuites>
