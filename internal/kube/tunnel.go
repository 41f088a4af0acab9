package kube

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"
)

// HTTPClient gives a client whose every request goes to one port of a pod, whatever host the URL
// names. It follows no redirect and accepts the pod's self-signed certificate.
func (c *Client) HTTPClient(pod *corev1.Pod, port int) *http.Client {
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext:     func(context.Context, string, string) (net.Conn, error) { return c.dial(pod, port) },
			TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
		},
	}
}

// dial opens a port-forward for one connection. client-go's forwarder shares one tunnel among all
// connections and drops it when any of them is reset, which a probe for a hang does on purpose.
func (c *Client) dial(pod *corev1.Pod, port int) (net.Conn, error) {
	transport, upgrader, err := spdy.RoundTripperFor(c.config)
	if err != nil {
		return nil, err
	}
	url := c.CoreV1().RESTClient().Post().Namespace(pod.Namespace).Resource("pods").Name(pod.Name).SubResource("portforward").URL()
	tunnel, _, err := spdy.NewDialer(upgrader, &http.Client{Transport: transport}, http.MethodPost, url).Dial(portforward.PortForwardProtocolV1Name)
	if err != nil {
		return nil, fmt.Errorf("port-forward to %s: %w", pod.Name, err)
	}

	var data io.ReadWriter
	for _, streamType := range []string{corev1.StreamTypeError, corev1.StreamTypeData} { // the kubelet waits for both
		headers := http.Header{}
		headers.Set(corev1.StreamType, streamType)
		headers.Set(corev1.PortHeader, strconv.Itoa(port))
		headers.Set(corev1.PortForwardRequestIDHeader, "0")
		stream, err := tunnel.CreateStream(headers)
		if err != nil {
			_ = tunnel.Close()
			return nil, fmt.Errorf("port-forward to %s: %w", pod.Name, err)
		}
		if data = stream; streamType == corev1.StreamTypeError {
			go func() { _, _ = io.Copy(io.Discard, stream) }() // unread, it would stall the data stream
		}
	}

	// The pipe adds the deadlines that a stream lacks.
	near, far := net.Pipe()
	go func() {
		defer tunnel.Close()
		_, _ = io.Copy(data, far)
	}()
	go func() {
		defer far.Close()
		_, _ = io.Copy(far, data)
	}()
	return near, nil
}
